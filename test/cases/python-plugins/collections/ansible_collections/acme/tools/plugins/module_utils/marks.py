MARK = "stamped "
