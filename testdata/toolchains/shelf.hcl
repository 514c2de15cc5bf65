# A ninth package manager, in HCL alone. Its manifest and lockfile list one name
# a line, its registry and store are folders, and it logs each command.
toolchain "shelf" {
  detect    = ["shelf.txt"]
  lockfiles = ["shelf.lock"]
  installed = ["shelved"]
  packages  = { "shelf.txt" = "^\\w+" }
  offline   = { SHELF_OFFLINE = "1" }

  install = <<-SH
    echo "install$RUNPLAN_ALLOW_ONLINE" >>"$WORK/shelf.log"
    sort shelf.txt | cmp -s - shelf.lock || { echo 'shelf.lock is out of date'; exit 1; }
    rm -rf shelved; mkdir shelved
    for name in $(cat shelf.lock); do cp "$WORK/store/$name" shelved || exit; done
  SH

  probe  = "sort shelf.txt >shelf.lock"
  add    = "printf '%s\\n' \"$@\" >>shelf.txt"
  repair = "test -d \"$WORK/registry\" && sort shelf.txt >shelf.lock"

  warm = <<-SH
    echo "warm$RUNPLAN_ALLOW_ONLINE$SHELF_OFFLINE" >>"$WORK/shelf.log"
    mkdir -p "$WORK/store"
    for name in $(cat shelf.lock); do cp "$WORK/registry/$name" "$WORK/store" || exit; done
  SH

  gate "test" { run = "test \"$SHELF_OFFLINE\" && ! grep -r broken shelved" }
}
