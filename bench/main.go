// Command bench times the crow binary, on Linux. README.md says how to run it.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

type options struct {
	binary, dir, model string
	items, rounds, top int
	only               *regexp.Regexp
	python, chart      string
}

func main() {
	log.SetFlags(log.Ltime)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	o, mode := options{only: regexp.MustCompile("")}, timeCalls
	flags := flag.NewFlagSet("bench [peers]", flag.ExitOnError)
	flags.StringVar(&o.binary, "crow", "", "time this `binary`, and do not build the checkout")
	flags.StringVar(&o.dir, "dir", filepath.Join(cache, "crow-bench"), "the `folder` that keeps the stores and the peers")
	if len(args) > 0 && args[0] == "peers" {
		args, mode = args[1:], timePeers
		flags.IntVar(&o.items, "n", 500, "memories to store")
		flags.IntVar(&o.rounds, "rounds", 3, "starts to time")
		flags.StringVar(&o.python, "python", "python3", "the Python that installs the peer")
		flags.StringVar(&o.chart, "chart", "../docs/images/peers.svg", "where to write the chart")
	} else {
		flags.IntVar(&o.items, "n", 100_000, "items of each kind in the large store")
		flags.IntVar(&o.rounds, "rounds", 3, fmt.Sprint("times to repeat each call after its first, at most ", maxRounds))
		flags.IntVar(&o.top, "top", 25, "slowest calls to list; 0 lists all")
		flags.StringVar(&o.model, "model", "off", "CROW_MODEL; with a model, seeding embeds every item")
		flags.Func("only", "time only the calls and pages that match this `regexp`", func(s string) (err error) {
			o.only, err = regexp.Compile(s)
			return err
		})
	}
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unknown argument %q: the only mode is peers, which comes first", flags.Arg(0))
	}
	if o.items < smallStore || o.rounds < 1 || o.rounds > maxRounds {
		return fmt.Errorf("-n must be at least %d, and -rounds from 1 to %d", smallStore, maxRounds)
	}
	if o.dir, err = filepath.Abs(o.dir); err != nil {
		return err
	}
	if err := os.MkdirAll(o.dir, 0o700); err != nil {
		return err
	}
	if o.binary == "" {
		o.binary = filepath.Join(o.dir, "crow")
		build := exec.Command("go", "build", "-C", "..", "-o", o.binary, "./cmd/crow")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if _, err := output(build); err != nil {
			return err
		}
	}
	return mode(o)
}
