package execute

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"sync"

	"github.com/zl/zl/internal/toolchain"
)

const (
	maxLog  = 16 << 20
	maxTail = 8 << 10
	// phraseOverlap lets a phrase be found that is split between two writes.
	phraseOverlap = 64
)

// output takes in any amount of a command's output in constant memory.
type output struct {
	mutex        sync.Mutex
	digest       hash.Hash
	log          io.Writer
	live         io.Writer
	size         int64
	tail         []byte
	looksUnbuilt bool
}

func newOutput(log, live io.Writer) *output {
	return &output{digest: sha256.New(), log: log, live: live}
}

// Write never fails, since a full disk or a closed terminal must not change the check's result.
func (o *output) Write(data []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.digest.Write(data)
	_, _ = o.live.Write(data)
	o.size += int64(len(data))
	if o.size <= maxLog {
		_, _ = o.log.Write(data)
		recent := string(lastBytes(o.tail, phraseOverlap)) + string(data)
		o.looksUnbuilt = o.looksUnbuilt || toolchain.Known().Messages.LooksUnbuilt(recent)
	}
	o.tail = append(o.tail, lastBytes(data, maxTail)...)
	if len(o.tail) > 2*maxTail {
		o.tail = append(o.tail[:0], lastBytes(o.tail, maxTail)...)
	}
	return len(data), nil
}

func lastBytes(data []byte, n int) []byte { return data[max(len(data)-n, 0):] }

func (o *output) finishLog() {
	if o.size > maxLog {
		_, _ = io.WriteString(o.log, "\n[zl left out the middle of a very long output]\n"+string(o.tail))
	}
}

func (o *output) digestText() string { return hex.EncodeToString(o.digest.Sum(nil)) }
