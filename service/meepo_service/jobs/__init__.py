"""Jobs: the work of `/segment`, persisted on disk so that it survives a client disconnect and a server restart."""
