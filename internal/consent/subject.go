package consent

// Act is something that only the user can do.
type Act int

// The acts that need consent.
const (
	AskForWork Act = iota
	AcceptInAdvance
	StartAfresh
	Widen
	Accept
	Waive
	Abandon
	Authorize
	AddPermission
	LiftOfflineLock
	SetAside
)

// String completes the sentence "only the user can ...".
func (a Act) String() string {
	return [...]string{
		AskForWork:      "ask for work",
		AcceptInAdvance: "accept a result in advance",
		StartAfresh:     "start afresh over unfinished work",
		Widen:           "widen a workflow",
		Accept:          "accept a result",
		Waive:           "waive a gate",
		Abandon:         "abandon a workflow",
		Authorize:       "authorize unattended work",
		AddPermission:   "add a permission",
		LiftOfflineLock: "lift the offline lock",
		SetAside:        "set aside a workflow that limits the agent",
	}[a]
}

// coversUnseenResult reports whether the act may accept a result that nobody has seen.
func (a Act) coversUnseenResult() bool { return a == AcceptInAdvance || a == StartAfresh }

// mustBeObserved reports whether, with hooks active, a relayed message will not do.
func (a Act) mustBeObserved() bool { return a == Waive }

// Subject is what consent is given to.
type Subject struct {
	Act Act
	// Message is what the user can send to do it directly, if there is such a message.
	Message string
	// Result, if set, identifies the result that the user must have had before them.
	Result string
	// Statement is what a signature would be over. It is empty for an act that cannot be signed.
	Statement string
}
