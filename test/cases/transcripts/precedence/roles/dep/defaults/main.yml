{d: dep, dep_d: dep}
