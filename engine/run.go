// Package engine runs a plan. It does the git, provisioning and dispatch that
// the policy picks, and decides nothing about a failure itself.
//
// [Run] is the imperative shell. Inside it, a pure state machine (machine.go)
// turns the outcomes of steps into journal records and further steps, which a
// worker carries out.
package engine

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"runplan/builtins"
	"runplan/engine/fault"
	"runplan/engine/internal/git"
	"runplan/engine/internal/journal"
	"runplan/engine/internal/layout"
	"runplan/engine/internal/record"
	"runplan/engine/internal/slot"
	"runplan/engine/internal/worker"
	"runplan/engine/plan"
	"runplan/engine/policy"
)

// Options says what to run, and what it is allowed.
type Options struct {
	Plan        string // its path
	PlanOptions plan.Options
	Dir         string   // in the repository; default: the current folder
	Policies    []string // files and folders, each layered over the last
	Agent       string   // an agent block or a wrapper, for every seat
	Gates       []string // replace the policy's
	Jobs        int      // 0: the policy's
	Name        string   // default: the plan's
	Base        string   // default: HEAD
	Only        string   // run only this task, and what it needs

	DryRun            bool
	Offline           bool
	AllowRedBase      bool
	AllowUnverified   bool
	ApproveFullAccess bool
	Push              bool
	BudgetUSD         float64

	// Progress receives a line for each event, from any goroutine.
	Progress func(line string)
}

// Summary is a run's report. Its JSON is what `runplan --json` prints.
type Summary = record.Summary

// Result is how a start of a run ended.
type Result struct {
	*Summary
	// Schedule is set by a dry run: the rounds in which the tasks could start.
	Schedule    [][]string `json:"schedule,omitempty"`
	State       string     `json:"state,omitempty"` // the folder with the journal and logs
	Interrupted bool       `json:"interrupted,omitempty"`
}

// runner is the imperative shell around the machine, for one start of a run.
type runner struct {
	setup
	options Options
	repo    *git.Repo
	state   string
	slots   *slot.Pool
	worker  *worker.Worker

	baseRef     string
	unlock      func()
	journal     *journal.Writer
	ledger      record.Ledger
	warnings    []record.Note // from before the journal was open
	checkups    []checkup
	journalDown bool
}

// Run starts the run of a plan, or resumes it. It returns an error, always a
// [fault.Error], only if no task was started. Cancelling ctx saves the work
// and returns promptly.
func Run(ctx context.Context, o Options) (*Result, error) {
	r, err := prepare(ctx, o)
	if err != nil {
		return nil, err
	}
	defer r.repo.Close()
	r.unlock = func() {}
	defer func() { r.unlock() }()
	// A run that exists is locked before it is read. A new one is made only
	// once nothing has refused it.
	_, err = os.Stat(r.state)
	isNew := err != nil
	if !isNew && !o.DryRun {
		if err := r.lock(); err != nil {
			return nil, err
		}
	}
	start, err := r.locate(ctx)
	if err == nil {
		err = r.preflight(ctx, &start)
	}
	if err != nil {
		return nil, err
	}
	if o.DryRun {
		return r.rehearse(ctx, start)
	}
	if err := r.checkAgents(ctx, start.history); err != nil {
		return nil, err
	}
	if isNew {
		if err := r.lockNew(); err != nil {
			return nil, err
		}
	}
	return r.run(ctx, start)
}

func (r *runner) lock() error {
	release, err := journal.Lock(r.state)
	if _, taken := errors.AsType[*journal.ActiveError](err); taken {
		return fault.Refused(builtins.ClassRunActive, err)
	}
	if err == nil {
		r.unlock = release
	}
	return err
}

func (r *runner) lockNew() error {
	if err := os.MkdirAll(r.state, 0o755); err != nil {
		return err
	}
	if err := r.lock(); err != nil {
		return err
	}
	if _, err := os.Stat(layout.Journal(r.state)); err == nil {
		return fault.Refused(builtins.ClassRunActive, errors.New("another start of this run came and went meanwhile. Run the same command again."))
	}
	return nil
}

func (r *runner) run(ctx context.Context, start position) (*Result, error) {
	if err := r.openState(ctx, start); err != nil {
		return nil, err
	}
	defer r.closeState()

	m, err := r.recover(ctx, start)
	if err != nil {
		return nil, err
	}
	refusal, interrupted := r.drive(ctx, m)
	if refusal == nil && !interrupted {
		r.auditGreen(ctx, m)
		interrupted = ctx.Err() != nil
	}
	ctx = context.WithoutCancel(ctx)
	switch {
	case refusal != nil:
		return nil, r.refuse(ctx, start, *refusal)
	case interrupted:
		return r.interrupt(ctx, m), nil
	}
	return r.conclude(ctx, m), nil
}

// recover opens this start in the journal, and reconciles the journal with git.
func (r *runner) recover(ctx context.Context, start position) (*machine, error) {
	m := r.newMachine(start)
	r.append(r.startRecord(m, start))

	m.takeCheckups(r.checkups)
	repairs, err := r.claimRefs(ctx, start)
	if err != nil {
		return nil, err
	}
	repairs = slices.Concat(repairs, r.sweepFormer(ctx, start.history.start), r.sweep(ctx, r.slots))
	found, err := r.survey(ctx, start.history, start.tip)
	if err != nil {
		return nil, err
	}
	rescues := r.rescue(ctx, m.reconcile(start.history, found))
	repairs = slices.Concat(repairs, rescues, m.flush().Records)
	if !slices.ContainsFunc(repairs, func(r journal.Record) bool { return strings.HasPrefix(r.Kind, "reconcile.") }) {
		repairs = append(repairs, record.New(time.Now(), record.ReconcileClean, "", "", nil))
	}
	for _, note := range r.warnings {
		repairs = append(repairs, record.New(time.Now(), record.Noted, "", "", note))
	}
	r.append(repairs...)
	return m, nil
}

func (r *runner) newMachine(start position) *machine {
	m := newMachine(r.setup, start.tip, wallClock())
	for _, gate := range start.detected {
		m.gates.keep(gate)
	}
	return m
}

func (r *runner) startRecord(m *machine, start position) journal.Record {
	detail := record.Start{
		Run: string(r.name), Plan: r.planPath(), Branch: r.name.Branch(), BaseSha: r.base, BaseRef: r.baseRef,
		Tip: start.tip, Gates: r.options.Gates, Policy: r.policy.Digest(), Sandbox: protection(r.facts), Tasks: []record.Task{},
	}
	detail.Home, _ = layout.Home()
	detail.GitDir = r.repo.CommonDir
	for _, t := range m.tasks {
		detail.Tasks = append(detail.Tasks, record.Task{ID: t.ID, Title: t.Title})
	}
	opening := record.New(time.Now(), record.RunStart, "", "", detail)
	opening.BaseSha = r.base
	return opening
}

// append writes records, and tells the person watching. A journal that cannot
// be written does not stop the run: git is the truth, and the backlog is kept.
func (r *runner) append(records ...journal.Record) {
	if len(records) == 0 {
		return
	}
	err := r.journal.Append(records...)
	for _, written := range records {
		r.ledger.Add(written)
		if line := record.Line(written); line != "" {
			r.options.Progress(line)
		}
	}
	wasDown := r.journalDown
	if r.journalDown = err != nil; r.journalDown && !wasDown {
		r.note(record.Note{Topic: builtins.ClassJournalAppendFailed, Message: "The run goes on, and writes the backlog when it can: " + err.Error()})
	}
}

func (r *runner) note(note record.Note) {
	r.append(record.New(time.Now(), record.Noted, note.Task, "", note))
}

// openState opens the journal and the worktree pool, and writes the snapshots.
func (r *runner) openState(ctx context.Context, start position) error {
	writer, earlier, err := journal.Open(layout.Journal(r.state))
	if err != nil {
		return journalFault(err)
	}
	r.journal = writer
	for _, written := range earlier {
		r.ledger.Add(written)
	}
	r.worker.State, r.worker.Runconfig = r.state, r.runconfig(start)
	r.worker.CheckoutChanges(ctx) // the state to compare with
	if err := policy.Keep(r.state, r.policy); err != nil {
		r.options.Progress("run: no copy of the policy is kept for `runplan explain`: " + err.Error())
	}
	return r.worker.WriteRunconfig()
}

func (r *runner) closeState() {
	if err := errors.Join(r.slots.Close(), r.journal.Close()); err != nil {
		r.options.Progress("run: " + err.Error())
	}
}

func journalFault(err error) error {
	if _, corrupt := errors.AsType[*journal.CorruptError](err); corrupt {
		return fault.Fatal(builtins.ClassJournalCorrupt, err)
	}
	return err
}
