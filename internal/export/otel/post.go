package otel

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
)

const (
	tracesPath = "/v1/traces"
	patience   = 30 * time.Second
)

// Post sends traces to a collector that the privacy settings allow. It returns the address, without any credentials.
func Post(ctx context.Context, p *project.Project, endpoint string, traces Traces) (string, error) {
	address, err := url.Parse(endpoint)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return "", fault.Usage("--endpoint must be an http or https address, such as http://localhost:4318")
	}
	if !policy.AllowsHost(p.Settings.Policy.Privacy, address.Hostname()) {
		return "", fault.Failed("privacy", "the privacy settings do not let anything go to %s", address.Hostname()).
			Then("list it in privacy.allowed_hosts of %s, with no offline lock; or use --output", planning.ManifestFile)
	}
	if strings.Trim(address.Path, "/") == "" {
		address.Path = tracesPath
	}
	shown := address.Scheme + "://" + address.Host + address.Path

	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(traces.JSON))
	if err != nil {
		return "", err
	}
	for pair := range strings.SplitSeq(os.Getenv("OTEL_EXPORTER_OTLP_HEADERS"), ",") {
		name, escaped, isPair := strings.Cut(pair, "=")
		if value, err := url.PathUnescape(strings.TrimSpace(escaped)); isPair && err == nil {
			request.Header.Set(strings.TrimSpace(name), value)
		}
	}
	request.Header.Set("Content-Type", "application/json")
	// A redirect could lead to a host that the settings do not allow.
	client := http.Client{Timeout: patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return "", fault.Environment("endpoint_unreachable", "%s cannot be reached: %v", shown, errors.Unwrap(err)).
			Then("start the collector, or use --output").Retry()
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return "", fault.Environment("endpoint_refused", "%s answered %d", shown, response.StatusCode).
			Then("check the address, and OTEL_EXPORTER_OTLP_HEADERS")
	}
	return shown, nil
}
