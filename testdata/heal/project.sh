#!/bin/sh
# Gives a scenario a project in which `sh test.sh` fails, and a diagnoser and a
# fixer that mend it. Files that the scenario has brought are left as they are.
put() { mkdir -p "$(dirname "$1")" && { test -f "$1" || cat >"$1"; }; }

put repo/calc.sh <<'END'
add() { echo $(($1 - $2)); }



one() { echo 1; }
END
put repo/test.sh <<'END'
. ./calc.sh
test "$(add 2 3)" = 5 || { echo "calc.sh:1: error: add 2 3 gave $(add 2 3)"; exit 1; }
END

# $KIND, $FILE and $LINE change the diagnosis, and $ALSO is run after the fix.
put agent/diagnoser <<'END'
echo "{\"kind\": \"${KIND:-null-reference}\", \"file\": \"${FILE:-calc.sh}\", \"line\": ${LINE:-1}, \"confidence\": 100}" >"$RUNPLAN_RESULT"
END
put agent/fixer <<'END'
file=$(find . -name calc.sh)
sed 's/ - / + /' "$file" >"$TMPDIR/new"
cat "$TMPDIR/new" >"$file"
eval "${ALSO:-}"
END

# Prints all that a heal must leave alone.
put state <<'END'
git --no-optional-locks status --porcelain --ignored
git for-each-ref | grep -v refs/heads/runplan/heal-
git stash list
cat .git/HEAD .git/config
git hash-object .git/index $(git ls-files --cached --others)
END

# Forgets every heal, so that the same error can be healed again.
put forget <<'END'
rm -rf .git/runplan "$WORK/calls"
git for-each-ref --format='delete %(refname)' refs/heads/runplan | git update-ref --stdin
END
