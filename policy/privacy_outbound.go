package policy

import (
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/planning"
)

func holdsSecret(value string) bool { return secret.Mask(value) != value }

// isOutsideKey reports whether a variable is one that holds an outside provider's key.
func (a *auditor) isOutsideKey(name string) bool {
	wellKnown := []string{
		"GRAPHRAG_API_KEY", "OPENAI_API_KEY", "AZURE_OPENAI_API_KEY", "DEEPSEEK_API_KEY",
		"ANTHROPIC_API_KEY", "GEMINI_API_KEY", "OLLAMA_API_KEY",
	}
	return slices.Contains(wellKnown, name) || slices.Contains(a.privacy.ForbiddenEnvKeys, name)
}

// vendorProblems lets any provider pass whose address is set, since that address is judged by itself.
func vendorProblems(name, apiBase string) []string {
	isLocal := slices.Contains([]string{"none", "ollama", "ollama_chat", "mock"}, strings.ToLower(name))
	if isLocal || apiBase != "" {
		return nil
	}
	return []string{"uses the outside provider " + name}
}

func modelProblems(model string) []string {
	model = strings.ToLower(model)
	if strings.HasSuffix(model, ":cloud") || strings.HasSuffix(model, "-cloud") {
		return []string{"names " + model + ", which Ollama runs on its own servers"}
	}
	return nil
}

func (a *auditor) endpointProblems(address string) []string {
	if !strings.Contains(address, "://") {
		if _, _, err := net.SplitHostPort(address); err != nil {
			return nil // without a scheme or a port, it is no address
		}
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return []string{"has an address that cannot be read"}
	}
	if parsed.Scheme == "file" || AllowsHost(a.privacy, parsed.Hostname()) {
		return nil
	}
	return []string{"reaches " + parsed.Hostname() + ", which is not in privacy.allowed_hosts"}
}

// AllowsHost reports whether the settings let data go to a host. This machine is always allowed.
func AllowsHost(privacy planning.Privacy, host string) bool {
	host = strings.ToLower(host)
	if host == "localhost" || net.ParseIP(host).IsLoopback() {
		return true
	}
	isListed := slices.ContainsFunc(privacy.AllowedHosts, func(allowed string) bool { return strings.EqualFold(allowed, host) })
	return isListed && !privacy.OfflineLock
}

func (a *auditor) commandProblems(command string) []string {
	effects, err := shell.Analyse(command)
	if err != nil {
		return []string{fmt.Sprintf("cannot be read as a shell command: %v", err)}
	}
	var problems []string
	for _, assignment := range effects.Assigns {
		name, value, _ := strings.Cut(assignment, "=")
		if a.isOutsideKey(name) && value != "" {
			problems = append(problems, "sets "+name)
		}
		if isURL(value) || strings.HasSuffix(name, "_HOST") {
			problems = append(problems, a.endpointProblems(value)...)
		}
	}
	for _, run := range effects.Runs {
		problems = append(problems, a.callProblems(newCall(run.Args))...)
	}
	return problems
}

func (a *auditor) callProblems(c call) []string {
	if c.is("echo", "printf", ":", "true", "grep") {
		return nil // these only mention their arguments
	}
	var problems []string
	namesAddress := false
	for _, arg := range c.args {
		value := optionValue(arg)
		if isURL(value) || strings.HasPrefix(value, "localhost:") || strings.HasPrefix(value, "127.0.0.1:") {
			namesAddress = true
			problems = append(problems, a.endpointProblems(value)...)
		}
		if variable := strings.Trim(value, "${}"); a.isOutsideKey(variable) {
			problems = append(problems, "passes "+variable)
		}
		problems = append(problems, modelProblems(value)...)
	}
	downloadsFromUnknown := c.is("curl", "wget") && !namesAddress
	switch {
	case downloadsFromUnknown || c.reachesAnotherMachine():
		problems = append(problems, "runs the network command "+c.program)
	case c.letsGraphifyChooseProvider():
		problems = append(problems, "runs graphify "+c.args[0]+", which uses whichever outside provider has a key set")
	}
	return problems
}

// optionValue returns the value in name=value. Any other argument, such as a URL with a query, is its own value.
func optionValue(arg string) string {
	name, value, joined := strings.Cut(arg, "=")
	if joined && !isURL(name) {
		return value
	}
	return arg
}

func isURL(word string) bool {
	return strings.Contains(word, "://") && !strings.ContainsAny(word, " \t")
}

func (c call) reachesAnotherMachine() bool {
	if c.is("rsync") {
		return slices.ContainsFunc(c.args, func(arg string) bool { return strings.Contains(arg, ":") })
	}
	return c.is("scp", "sftp", "ssh", "nc", "ncat", "netcat", "socat", "telnet", "ftp", "lftp", "git push")
}

func (c call) letsGraphifyChooseProvider() bool {
	if c.is("graphify extract", "graphify label", "graphify cluster-only") {
		return !c.has("--code-only", "--no-label", "ollama", "--backend=ollama")
	}
	return c.is("graphify add")
}
