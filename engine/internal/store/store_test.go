package store

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyTheStoresOwnFoldersAreRemoved(t *testing.T) {
	top := t.TempDir()
	removed := map[string]bool{
		"store/package": true,
		"store":         false, "store-like": false, "store/../outside": false, "store/link": false,
		"store/work": false, "store/work/checkout": false, "store/work/checkout/vendor": false,
	}
	write(t, top+"/archive", "")
	write(t, top+"/store/work/checkout/file", "")
	write(t, top+"/linked/file", "")
	if err := os.Symlink(top+"/linked", top+"/store/link"); err != nil {
		t.Fatal(err)
	}
	listing := []string{top + "/store"}
	for dir := range removed {
		write(t, top+"/"+dir+"/file", "")
		listing = append(listing, top+"/"+dir+"\t"+top+"/archive")
	}
	var w Watch
	if err := w.Cover("key", []string{top + "/store/work/checkout"}, func() []string { return listing }); err != nil || w.Sweep() != 0 {
		t.Fatalf("an untouched store is taken for edited: %v", err)
	}
	for dir := range removed {
		write(t, top+"/"+dir+"/file", "edited")
	}
	w.Sweep()
	for dir, want := range removed {
		if _, err := os.Stat(top + "/" + dir + "/file"); (err != nil) != want {
			t.Errorf("%s: removed is %t, want %t", dir, err != nil, want)
		}
	}
}

func TestAFolderEditedBeforeItIsListedIsUnpackedAfresh(t *testing.T) {
	const tick = 20 * time.Millisecond // file times are coarser than the clock
	top := t.TempDir()
	file := top + "/package/file"
	write(t, top+"/archive", "")
	var w Watch
	w.Expose(time.Now())
	time.Sleep(tick)
	write(t, file, "edited")
	listings := 0
	for range 2 {
		err := w.Cover("key", nil, func() []string {
			listings++
			if _, err := os.Stat(file); err != nil {
				write(t, file, "real")
			}
			return []string{top, top + "/package\t" + top + "/archive"}
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if text, _ := os.ReadFile(file); string(text) != "real" || listings != 2 || w.Sweep() != 0 {
		t.Errorf("after %d listings and %d changes it holds %q", listings, w.Sweep(), text)
	}
}
