{rv: dep, dep_v: dep}
