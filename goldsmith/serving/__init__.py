"""What the site and the gym need to run as servers: sockets, processes, threads, and limits on uploads."""
