p2: file
