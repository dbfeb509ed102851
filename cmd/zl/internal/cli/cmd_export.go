package cli

import (
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/export/ci"
	"github.com/zl/zl/internal/export/otel"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
)

func exportCommands() command {
	return command{name: "export", summary: "Write the record for other tools", usesRecords: true, sub: []command{otelCommand()}}
}

type otelOptions struct {
	output   string
	endpoint string
}

func otelCommand() command {
	var opts otelOptions
	return command{
		name:    "otel",
		summary: "Write workflows, rounds, runs and gates as OpenTelemetry traces",
		about: "The format is OTLP JSON, with a trace for each workflow. Without a flag it goes to stdout.\n" +
			"An endpoint gets the headers in OTEL_EXPORTER_OTLP_HEADERS.",
		example: "zl export otel --output traces.json",
		flags: []cli.Flag{
			stringFlag(&opts.output, "output", "write to `FILE`", "file"),
			stringFlag(&opts.endpoint, "endpoint", "post to the OTLP/HTTP collector at `URL`, on this machine or in privacy.allowed_hosts"),
		},
		run: inProjectWith(&opts, runOTel),
	}
}

type otelData struct {
	Spans    int    `json:"spans"`
	Output   string `json:"output,omitempty"`
	Endpoint string `json:"endpoint,omitempty"`
}

func runOTel(ctx context.Context, in *invocation, p *project.Project, opts otelOptions) error {
	traces, err := otel.Export(ctx, p, version())
	if err != nil {
		return err
	}
	data := otelData{Spans: traces.Spans, Output: opts.output}
	if opts.endpoint != "" {
		data.Endpoint, err = otel.Post(ctx, p, opts.endpoint, traces)
		if err != nil {
			return err
		}
		in.say("sent %s to %s", text.Count(traces.Spans, "span"), data.Endpoint)
	}
	in.data = data
	switch {
	case opts.output == toStdout, opts.output == "" && opts.endpoint == "":
		in.printText(string(traces.JSON))
	case opts.output != "":
		if err := ci.Save(opts.output, traces.JSON); err != nil {
			return err
		}
		in.say("wrote %s to %s", text.Count(traces.Spans, "span"), opts.output)
	}
	return nil
}
