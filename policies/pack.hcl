# This block makes the folder a whole pack: given to --policy, it takes the
# place of the pack inside the binary. A folder without one is laid over it.
pack {
  version = 1
}
