#!/bin/sh
# Writes a small project for $MANAGER in the current folder.
#
#   project.sh declare NAME@VERSION...   its manifest, and a test that imports exactly those
#   project.sh use NAME@VERSION...       the test alone
#   project.sh lock                      its lockfile, by the manager itself
#   project.sh plan NAME@VERSION         a plan, on stdout, whose deps block adds the package
set -e
command=$1
shift
packages=$*

# each prints a format once for every package, with NAME and VERSION filled in.
each() {
	for package in $packages; do
		printf '%s\n' "$1" | sed "s/NAME/${package%@*}/g; s/VERSION/${package#*@}/g"
	done
}

manifest() {
	case $MANAGER in
	go) { printf 'module example.test/app\n\ngo 1.21\n\nrequire (\n'; each '	example.test/NAME vVERSION'; echo ')'; } >go.mod ;;
	cargo) { printf '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n\n[dependencies]\n'; each 'NAME = "=VERSION"'; } >Cargo.toml ;;
	uv) { printf '[project]\nname = "app"\nversion = "0.1.0"\nrequires-python = ">=3.9"\ndependencies = [\n'; each '    "NAME==VERSION",'; echo ']'; } >pyproject.toml ;;
	*) { printf '{\n  "name": "app",\n  "scripts": {\n    "test": "node check.js"\n  },\n  "dependencies": {\n'; each '    "NAME": "VERSION",' | sed '$s/,$//'; printf '  }\n}\n'; } >package.json ;;
	esac
}

test_file() {
	case $MANAGER in
	go)
		{
			printf 'package app\n\nimport "testing"\n'
			each 'import "example.test/NAME"'
			each 'func Test_NAME(t *testing.T) { if NAME.ID != "NAME@VERSION" { t.Fatal(NAME.ID) } }'
		} >app_test.go
		;;
	cargo) mkdir -p src; each '#[test] fn NAME() { assert_eq!(NAME::ID, "NAME@VERSION"); }' >src/lib.rs ;;
	uv) printf 'check:\n\tpython check.py\n' >Makefile; each 'import NAME; assert NAME.ID == "NAME@VERSION"' >check.py ;;
	*) each 'require("assert").equal(require("NAME"), "NAME@VERSION")' >check.js ;;
	esac
}

lock() {
	case $MANAGER in
	go) go mod tidy ;;
	cargo) cargo generate-lockfile ;;
	uv) uv lock ;;
	yarn-berry) touch yarn.lock; yarn install ;;
	*) $MANAGER install ;;
	esac
	rm -rf node_modules packages/*/node_modules .pnp.* .yarn
}

plan() {
	case $MANAGER in
	go) add=$(each example.test/NAME@vVERSION) ;;
	cargo) add=$(each NAME@=VERSION) ;;
	uv) add=$(each NAME==VERSION) ;;
	*) add=$(each NAME@VERSION) ;;
	esac
	printf '{"deps": [{"workspace": ".", "add": ["%s"]}], "tasks": [{"id": "use", "title": "use"}]}\n' "$add"
}

case $command in
declare) manifest; test_file ;;
use) test_file ;;
*) "$command" ;;
esac
