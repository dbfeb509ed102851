# Records the events of go test, and shows the text that it would have printed. Other commands are left alone.

if [ -n "$ZL_IN_RUNNER" ] || [ ! -d "$ZL_GO_REPORTS" ]; then
	exec go "$@"
fi

if [ -n "$ZL_TEST_PACKAGES" ] && [ "$1" = vet ]; then
	exit 0
fi

# before counts the words after which a flag may be added, since -C must stay first.
case "$1 $2 $3" in
"test -C "* | "-C "*" test") before=3 ;;
"test -C="* | "-C="*" test "*) before=2 ;;
"test "*) before=1 ;;
*) exec go "$@" ;;
esac

json= verbose= failfast= count=-count=1 own_profile= previous=
for word in $GOFLAGS "$@"; do
	case $previous in -coverprofile | --coverprofile) own_profile=$word ;; esac
	previous=$word
	flag=${word#-}
	flag=${flag#-}
	flag=${flag#test.}
	case $word in
	-args | --args) break ;;
	-*)
		case $flag in
		c | n | h | help | list | list=* | bench | bench=* | fuzz | fuzz=* | json=false) exec go "$@" ;;
		coverprofile=*) own_profile=${flag#*=} ;;
		count | count=*) count= ;;
		json | json=true) json=1 ;;
		v | v=true) verbose=1 ;;
		failfast | failfast=true) failfast=1 ;;
		esac
		;;
	esac
done

events=$ZL_GO_REPORTS/$$.json
while [ -e "$events" ]; do events=${events%.json}0.json; done
: >"$events" || exec go "$@"
if [ -n "$failfast" ]; then
	echo '{"Action":"failfast"}' >>"$events"
fi

packages=
if [ . -ef "$ZL_ROOT" ]; then
	packages=$ZL_TEST_PACKAGES
fi
unset ZL_TEST_PACKAGES

set -f
IFS='
'
position=0 previous=
for word do
	shift
	position=$((position + 1))
	if [ "$word" = ./... ] && [ -n "$packages" ] && [ "$previous" != -coverpkg ]; then
		set -- "$@" $packages
	else
		set -- "$@" "$word"
	fi
	if [ "$position" = "$before" ]; then
		# A script may have replaced the GOFLAGS that turn off the result cache.
		set -- "$@" $count
		[ -n "$json" ] || set -- "$@" -json
		if [ -n "$ZL_GO_COVER" ] && [ -z "$own_profile" ]; then
			set -- "$@" "-coverpkg=$ZL_GO_COVER" "-coverprofile=$events.cover"
		fi
	fi
	previous=$word
done

show() {
	if [ -n "$json" ]; then
		cat
	else
		LC_ALL=C awk -v verbose="$verbose" -f "$here/../text.awk"
	fi
}

{
	ZL_IN_RUNNER=1 go "$@"
	echo $? >"$events.status"
} | tee -a "$events" | show
if [ -n "$ZL_GO_COVER" ] && [ -f "$own_profile" ]; then
	cp "$own_profile" "$events.cover"
fi
read -r status <"$events.status"
exit "${status:-1}"
