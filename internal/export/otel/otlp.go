package otel

import (
	"strconv"
	"time"
)

// These types are the part of OTLP's JSON encoding that zl writes. An SDK would slow down every hook call.

type document struct {
	ResourceSpans []resourceSpans `json:"resourceSpans"`
}

type resourceSpans struct {
	Resource   resource     `json:"resource"`
	ScopeSpans []scopeSpans `json:"scopeSpans"`
}

type resource struct {
	Attributes []attribute `json:"attributes"`
}

type scopeSpans struct {
	Scope scope  `json:"scope"`
	Spans []span `json:"spans"`
}

type scope struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type span struct {
	TraceID    string      `json:"traceId"`
	SpanID     string      `json:"spanId"`
	ParentID   string      `json:"parentSpanId,omitempty"`
	Name       string      `json:"name"`
	Kind       int         `json:"kind"`
	Start      string      `json:"startTimeUnixNano"`
	End        string      `json:"endTimeUnixNano"`
	Attributes []attribute `json:"attributes"`
	Status     status      `json:"status"`
}

const kindInternal = 1

type status struct {
	Code statusCode `json:"code,omitempty"`
}

type statusCode int

const (
	statusUnset statusCode = iota
	statusOK
	statusError
)

func statusOf(ok bool) statusCode {
	if ok {
		return statusOK
	}
	return statusError
}

type attribute struct {
	Key   string `json:"key"`
	Value value  `json:"value"`
}

type value struct {
	String *string `json:"stringValue,omitempty"`
	// Int is a decimal number, since JSON's own cannot hold 64 bits.
	Int    string   `json:"intValue,omitempty"`
	Double *float64 `json:"doubleValue,omitempty"`
	Bool   *bool    `json:"boolValue,omitempty"`
}

func stringAttribute(key, s string) attribute { return attribute{Key: key, Value: value{String: &s}} }

func intAttribute[T int | int64](key string, n T) attribute {
	return attribute{Key: key, Value: value{Int: strconv.FormatInt(int64(n), 10)}}
}

func doubleAttribute(key string, x float64) attribute {
	return attribute{Key: key, Value: value{Double: &x}}
}

func boolAttribute(key string, b bool) attribute { return attribute{Key: key, Value: value{Bool: &b}} }

func nanoseconds(at time.Time) string { return strconv.FormatInt(max(at.UnixNano(), 0), 10) }
