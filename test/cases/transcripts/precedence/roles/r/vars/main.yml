{rv: r, p3: rolevar}
