package prose

func checkBounds(md string) error { return nil }
