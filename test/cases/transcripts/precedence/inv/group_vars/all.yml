{g3: all, g4: all}
