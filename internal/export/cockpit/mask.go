package cockpit

import (
	"fmt"
	"html/template"
	"strings"
	"text/template/parse"

	"github.com/zl/zl/internal/base/secret"
)

const maskName = "mask"

// masker hides the secrets in whatever a template prints. Most of a long page is the same few texts.
func masker() func(value any) any {
	known := map[string]string{}
	return func(value any) any {
		switch value.(type) {
		case template.CSS, template.JS, int, int64:
			return value
		}
		printed := fmt.Sprint(value)
		if _, isKnown := known[printed]; !isKnown {
			known[printed] = strings.ToValidUTF8(secret.Mask(printed), "\uFFFD")
		}
		return known[printed]
	}
}

// maskEverything pipes each action that prints through the masker, so that no part of the page can forget to.
func maskEverything(list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		var branch *parse.BranchNode
		switch node := node.(type) {
		case *parse.ActionNode:
			if len(node.Pipe.Decl) == 0 {
				call := &parse.CommandNode{NodeType: parse.NodeCommand, Args: []parse.Node{parse.NewIdentifier(maskName)}}
				node.Pipe.Cmds = append(node.Pipe.Cmds, call)
			}
		case *parse.IfNode:
			branch = &node.BranchNode
		case *parse.RangeNode:
			branch = &node.BranchNode
		case *parse.WithNode:
			branch = &node.BranchNode
		}
		if branch != nil {
			maskEverything(branch.List)
			maskEverything(branch.ElseList)
		}
	}
}
