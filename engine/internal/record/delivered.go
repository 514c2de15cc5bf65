package record

// RunLanded says that `land` has brought the run's branch into one of the user's.
const RunLanded = "run.landed" // Delivered

// Delivered is how git alone cannot tell that a squashed or signed copy is the run's work.
type Delivered struct {
	Onto   string `json:"onto"`   // the branch's full name
	Tip    string `json:"tip"`    // of the run's branch
	Commit string `json:"commit"` // where Onto pointed afterwards
}
