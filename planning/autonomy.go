package planning

import (
	"cmp"
	"fmt"
)

type autonomyKeys struct {
	Mode                      string `json:"mode"`
	DefaultMode               string `json:"default_mode"`
	AutoAdvance               *bool  `json:"auto_advance"`
	SmallChangeLines          *int   `json:"small_change_lines"`
	RequireExplicitUserIntent *bool  `json:"require_explicit_user_intent"`
	AllowGoalAuthorization    *bool  `json:"allow_goal_authorization"`
}

// autonomy joins the two files' workflow keys. Where both have one, config.json wins.
func autonomy(m autonomyKeys, c config) Autonomy {
	return Autonomy{
		Mode:                      uniformMode(cmp.Or(c.Workflow.DefaultMode, c.Mode, m.Mode, "interactive")),
		AutoAdvance:               firstSet(false, c.Workflow.AutoAdvance, m.AutoAdvance),
		SmallChangeLines:          firstSet(50, m.SmallChangeLines),
		RequireExplicitUserIntent: firstSet(true, c.Workflow.RequireExplicitUserIntent, m.RequireExplicitUserIntent),
		AllowGoalAuthorization:    firstSet(true, c.Workflow.AllowGoalAuthorization, m.AllowGoalAuthorization),
	}
}

// contradictions describes each workflow key that another one overrules.
func contradictions(m autonomyKeys, c config) []string {
	inForce := autonomy(m, c)
	var found []string
	if mode := uniformMode(m.Mode); mode != "" && mode != inForce.Mode {
		found = append(found, fmt.Sprintf("the mode is %s in config.json and %s in the manifest", inForce.Mode, mode))
	}
	if mode := uniformMode(c.Mode); mode != "" && mode != inForce.Mode {
		found = append(found, fmt.Sprintf("in config.json, mode is %s and workflow.default_mode is %s", mode, inForce.Mode))
	}
	compare := func(key string, written *bool, effective bool) {
		if written != nil && *written != effective {
			found = append(found, key+" differs between config.json and the manifest")
		}
	}
	compare("auto_advance", m.AutoAdvance, inForce.AutoAdvance)
	compare("require_explicit_user_intent", m.RequireExplicitUserIntent, inForce.RequireExplicitUserIntent)
	compare("allow_goal_authorization", m.AllowGoalAuthorization, inForce.AllowGoalAuthorization)
	if inForce.Mode == "interactive" && inForce.AutoAdvance {
		found = append(found, "auto_advance is on in interactive mode")
	}
	return found
}

func uniformMode(mode string) string {
	switch mode {
	case "bounded":
		return "bounded_autonomous"
	case "automatic", "fully_autonomous":
		return "autonomous"
	}
	return mode
}

// firstSet returns the first of the values that is set, or else the fallback.
func firstSet[T any](fallback T, values ...*T) T {
	for _, value := range values {
		if value != nil {
			return *value
		}
	}
	return fallback
}
