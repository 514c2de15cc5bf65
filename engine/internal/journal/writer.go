package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"runplan/engine/internal/crash"
)

const (
	retries   = 5
	retryStep = 200 * time.Millisecond
)

// file is what a Writer needs of an os.File. Tests put a small disk behind it.
type file interface {
	io.ReadWriteSeeker
	io.Closer
	Stat() (os.FileInfo, error)
	Truncate(size int64) error
	Sync() error
	Fd() uintptr
}

// Writer appends to a journal. It is safe for concurrent use.
type Writer struct {
	mu      sync.Mutex
	path    string
	file    file
	seq     int
	pending []byte // encoded and not yet on disk
	backlog int    // the number of records in pending
	torn    bool   // the file holds part of a write, from offset sound on
	sound   int64
}

// Open returns a writer for the journal at path, which it creates if need be,
// and the records already there. It cuts off a torn last line.
func Open(path string) (*Writer, []Record, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, nil, fmt.Errorf("open the journal: %w", err)
	}
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, nil, fmt.Errorf("open the journal: %w", err)
	}
	w, records, err := resume(f)
	if err != nil {
		_ = f.Close()
		return nil, nil, err
	}
	syncFolder(filepath.Dir(path))
	return w, records, nil
}

func resume(f *os.File) (*Writer, []Record, error) {
	defer exclusively(f)()
	data, err := io.ReadAll(f)
	if err != nil {
		return nil, nil, fmt.Errorf("read the journal: %w", err)
	}
	records, sound, err := parse(f.Name(), data)
	if err != nil {
		return nil, nil, err
	}
	w := &Writer{path: f.Name(), file: f, torn: sound < len(data), sound: int64(sound)}
	if sound > 0 && data[sound-1] != '\n' {
		w.pending = []byte{'\n'}
	}
	for _, r := range records {
		w.seq = max(w.seq, r.Seq)
	}
	return w, records, w.mend()
}

// Append numbers the records, in place, and writes them with one write. When
// five retries fail too, it keeps them as a backlog and returns the error.
// Later appends try once, backlog first, so that a full disk slows nothing.
func (w *Writer) Append(records ...Record) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	patient := w.backlog == 0
	if err := w.enqueue(records); err != nil {
		return err
	}
	crash.Point("before a journal append")
	err := w.flush()
	for attempt := 1; err != nil && patient && attempt <= retries; attempt++ {
		time.Sleep(time.Duration(attempt) * retryStep)
		err = w.flush()
	}
	crash.Point("after a journal append")
	return err
}

// Close makes a last try at the backlog, and closes the file.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return errors.Join(w.flush(), w.file.Close())
}

func (w *Writer) enqueue(records []Record) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for i := range records {
		records[i].V, records[i].Seq = version, w.seq+1+i
		if err := encoder.Encode(records[i]); err != nil {
			return fmt.Errorf("encode a %s record: %w", records[i].Kind, err)
		}
	}
	w.seq += len(records)
	w.backlog += len(records)
	w.pending = append(w.pending, lines.Bytes()...)
	return nil
}

func (w *Writer) flush() error {
	if w.backlog == 0 {
		return nil
	}
	if err := w.restore(); err != nil {
		return fmt.Errorf("put the journal back: %w", err)
	}
	defer exclusively(w.file)()
	if err := w.mend(); err != nil {
		return err
	}
	end, err := w.file.Seek(0, io.SeekEnd)
	if err != nil {
		return fmt.Errorf("append to the journal: %w", err)
	}
	if _, err = w.file.Write(w.pending); err == nil {
		err = w.file.Sync()
	}
	if err != nil {
		w.torn, w.sound = true, end
		return errors.Join(fmt.Errorf("append to the journal: %w", err), w.mend())
	}
	w.pending, w.backlog = nil, 0
	return nil
}

// restore puts the journal back if it was deleted or replaced while open.
// Appends would otherwise go to a file that nobody can read.
func (w *Writer) restore() error {
	ours, err := w.file.Stat()
	if err != nil {
		return err
	}
	if named, err := os.Stat(w.path); err == nil && os.SameFile(ours, named) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(w.path), 0o755); err != nil {
		return err
	}
	f, err := os.OpenFile(w.path+".new", os.O_RDWR|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	if _, err = w.file.Seek(0, io.SeekStart); err == nil {
		_, err = io.Copy(f, w.file)
	}
	if err == nil {
		err = os.Rename(f.Name(), w.path)
	}
	if err != nil {
		return errors.Join(err, f.Close(), os.Remove(f.Name()))
	}
	_ = w.file.Close()
	w.file = f
	return nil
}

// mend cuts off a partial write, which the next one would turn into a bad line.
func (w *Writer) mend() error {
	if !w.torn {
		return nil
	}
	if err := w.file.Truncate(w.sound); err != nil {
		return fmt.Errorf("cut a torn line off the journal: %w", err)
	}
	w.torn = false
	return nil
}

// exclusively locks f until unlock is called. A file system without locks is
// no reason to lose a record, so a failure is ignored.
func exclusively(f file) (unlock func()) {
	_ = syscall.Flock(int(f.Fd()), syscall.LOCK_EX)
	return func() { _ = syscall.Flock(int(f.Fd()), syscall.LOCK_UN) }
}

// syncFolder makes a new file's name survive a power cut, where it can.
func syncFolder(dir string) {
	if f, err := os.Open(dir); err == nil {
		_ = f.Sync()
		_ = f.Close()
	}
}
