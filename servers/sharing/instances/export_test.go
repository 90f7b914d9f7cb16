package instances

import "time"

func (f *Fleet) SetPatience(d time.Duration) { f.patience = d }
