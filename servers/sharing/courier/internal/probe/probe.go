// Package probe lets a test ask a courier's job to finish what it has to do.
package probe

import "context"

// A Request is answered, once the job is at rest, with a count that rises with
// each thing that the courier does.
type Request chan<- int64

type key struct{}

// With returns a context whose job answers requests.
func With(ctx context.Context, requests chan Request) context.Context {
	return context.WithValue(ctx, key{}, requests)
}

// Requests returns what was given to [With], or else nil.
func Requests(ctx context.Context) <-chan Request {
	requests, _ := ctx.Value(key{}).(chan Request)
	return requests
}

// Ask makes a request, and waits for its answer.
func Ask(ctx context.Context, requests chan<- Request) (steps int64, err error) {
	answer := make(chan int64, 1)
	for {
		select {
		case requests <- answer:
			requests = nil
		case steps := <-answer:
			return steps, nil
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}
