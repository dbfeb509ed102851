package shell

import (
	"path"
	"slices"
	"strings"
)

// removed knows which arguments the everyday file tools take away.
func removed(program string, args []string) []string {
	switch program {
	case "rm", "unlink":
		return Operands(args)
	case "mv":
		sources, _ := transfer(args)
		return sources
	}
	return nil
}

// written knows which arguments the everyday file tools change.
func written(program string, args []string) []string {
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

func editedInPlace(args []string) []string {
	asksForInPlace := func(arg string) bool {
		letters, isOption := strings.CutPrefix(arg, "-")
		return strings.HasPrefix(arg, "--in-place") || isOption && strings.HasPrefix(strings.TrimLeft(letters, "Enprl0"), "i")
	}
	operands := slices.DeleteFunc(Operands(args, "-s", "-e", "-f"), func(arg string) bool { return arg == "" })
	if !slices.ContainsFunc(args, asksForInPlace) || len(operands) == 0 {
		return nil
	}
	if slices.Contains(args, "-e") || slices.Contains(args, "-f") {
		return operands
	}
	return operands[1:] // the first is the script
}

// transfer splits the arguments of cp, mv or ln.
func transfer(args []string) (sources []string, target string) {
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
	sources, target := transfer(args)
	if len(sources) == 1 && !strings.HasSuffix(target, "/") && path.Base(target) != "." {
		return []string{target}
	}
	var paths []string
	for _, source := range sources {
		paths = append(paths, path.Join(target, path.Base(source)))
	}
	return paths
}
