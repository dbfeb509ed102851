package mcpserver

import (
	"context"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/zl/zl/internal/base/fault"
)

// Listen opens a loopback address, given as HOST:PORT, :PORT or PORT. The tools run commands, so no other is served.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = "", address
	}
	if host == "" || host == "localhost" {
		host = "127.0.0.1"
	}
	if !net.ParseIP(host).IsLoopback() || strings.Trim(port, "0123456789") != "" {
		return nil, fault.Usage("%s is no port of this machine's loopback address, such as 127.0.0.1:8765", address)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fault.Environment("cannot_listen", "%v", err).Then("give another port, or none")
	}
	return listener, nil
}

// ServeHTTP answers the clients that have the token, until ctx ends.
func ServeHTTP(ctx context.Context, opts Options, listener net.Listener, token string) error {
	protocol := newServer(opts)
	tools := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return protocol }, nil)
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	ownOrigins := []string{"http://" + listener.Addr().String(), "http://localhost:" + port}
	web := &http.Server{
		Handler:           guarded(tools, token, ownOrigins),
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	stop := context.AfterFunc(ctx, func() { _ = web.Close() })
	defer stop()
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// guarded refuses web pages, which any site can point at a loopback port, and other users of the machine.
func guarded(next http.Handler, token string, ownOrigins []string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if origin := r.Header.Get("Origin"); origin != "" && !slices.Contains(ownOrigins, origin) {
			http.Error(w, "zl serves no other origin", http.StatusForbidden)
			return
		}
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "send the header Authorization: Bearer TOKEN", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}
