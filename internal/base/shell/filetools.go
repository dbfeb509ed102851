package shell

import (
	"path"
	"slices"
	"strings"
)

// removedBy knows which arguments the everyday file tools take away.
func removedBy(program string, args []string) []string {
	switch program {
	case "rm", "unlink":
		return Operands(args)
	case "mv":
		sources, _ := splitTransfer(args)
		return sources
	}
	return nil
}

// writtenBy knows which arguments the everyday file tools change.
func writtenBy(program string, args []string) []string {
	switch program {
	case "tee", "shred":
		return Operands(args)
	case "touch", "truncate":
		return Operands(args, "-s", "-d", "-r", "-t")
	case "cp", "ln", "mv":
		return destinations(args)
	case "sed", "perl":
		return editedInPlace(args)
	}
	return nil
}

// editedInPlace returns the files that sed or perl rewrites.
func editedInPlace(args []string) []string {
	operands := Operands(args, "-s", "-e", "-f")
	operands = slices.DeleteFunc(operands, func(arg string) bool { return arg == "" }) // the suffix of BSD's sed -i ''
	if len(operands) == 0 || !slices.ContainsFunc(args, isInPlaceOption) {
		return nil
	}
	if slices.Contains(args, "-e") || slices.Contains(args, "-f") {
		return operands
	}
	return operands[1:] // the first is the script
}

// isInPlaceOption also recognises -i with a suffix, and at the end of a cluster such as -pi.
func isInPlaceOption(arg string) bool {
	letters, isOption := strings.CutPrefix(arg, "-")
	short := isOption && strings.HasPrefix(strings.TrimLeft(letters, "Enprl0"), "i")
	return short || strings.HasPrefix(arg, "--in-place")
}

// splitTransfer splits the arguments of cp, mv or ln.
func splitTransfer(args []string) (sources []string, target string) {
	for i, arg := range args {
		if folder, joined := strings.CutPrefix(arg, "--target-directory="); joined {
			return Operands(args), folder + "/"
		}
		short := strings.HasPrefix(arg, "-") && strings.TrimLeft(arg[1:], "afilnprsuvLPR") == "t"
		if (short || arg == "--target-directory") && i+1 < len(args) {
			return Operands(args, arg), args[i+1] + "/"
		}
	}
	if operands := Operands(args); len(operands) > 1 {
		return operands[:len(operands)-1], operands[len(operands)-1]
	}
	return nil, ""
}

func destinations(args []string) []string {
	sources, target := splitTransfer(args)
	namesFolder := strings.HasSuffix(target, "/") || path.Base(target) == "."
	if len(sources) == 1 && !namesFolder {
		return []string{target}
	}
	var paths []string
	for _, source := range sources {
		paths = append(paths, path.Join(target, path.Base(source)))
	}
	return paths
}
