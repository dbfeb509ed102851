# What the "meanwhile" comments of the manual can call. The project is testdata/projects/go.txtar.

replace() { sed "s/$2/$3/" "$1" >"$1.new" && mv "$1.new" "$1"; }
commit() { git add -A && git commit -qm "${1:-work}"; }
mend() { replace refund/refund.go 50000 30000; }

set_up() {
	mkdir docs
	printf '# Refunds\n\nREQ-1 A refund over the limit needs a manager.\n' >docs/refunds.md
	zl init --no-interactive --quiet && commit "Set up zl"
	git checkout -qb work
}

start_fix() { zl debug "refunds over the limit pass" --intent fix --id limit "$@"; }

# add_fee commits a function and its test, on a project whose tests then all pass.
add_fee() {
	mend
	printf 'package refund\n\nfunc Fee(amount int) int { return amount / 100 }\n' >refund/fee.go
	printf 'package refund\n\nimport "testing"\n\nfunc TestFee(t *testing.T) {\n\tif Fee(100) != 1 {\n\t\tt.Fail()\n\t}\n}\n' >refund/fee_test.go
	commit "Add the fee"
}

double_fee() {
	replace refund/fee.go '100 }' '50 }'
	replace refund/fee_test.go '!= 1' '!= 2'
}

# stand_in_agent puts a script on PATH under a client's name. It mends the limit.
stand_in_agent() {
	mkdir ../agent
	printf '#!/bin/sh\nsed s/50000/30000/ refund/refund.go >new && mv new refund/refund.go\n' >"../agent/$1"
	echo "echo '{\"type\": \"result\", \"subtype\": \"success\", \"result\": \"done\"}'" >>"../agent/$1"
	chmod +x "../agent/$1"
	PATH=$(cd ../agent && pwd):$PATH
}

expect_to_pass() {
	case $1 in
	consent) return ;; # it only informs, so there is nothing to clear
	governed) range="--base main" ;;
	*) range= ;;
	esac
	verdict=$(zl completion-check $range | cat)
	echo "$verdict" | grep -q "^PASS $1 " || echo "error: $1 does not pass: $verdict"
}
