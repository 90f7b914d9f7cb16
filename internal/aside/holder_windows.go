package aside

// holder finds none: Windows itself refuses to rename a folder in which a file is open.
func holder(string) (string, error) { return "", nil }
