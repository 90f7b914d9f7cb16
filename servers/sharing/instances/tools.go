package instances

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

const profileHelp = " sync_profile only narrows the sync that the owner turned on: full and memory-only carry memories and crow.md, " +
	"blog-only carries nothing, and custom carries them if topics names memory."

// Tools are the four instance tools. None can widen what the owner allowed.
func (f *Fleet) Tools() []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_list_instances", "List the owner's machines.", crow.Reads, f.list).
			WithHelp("Shows this instance and each paired device, computer, laptop, Raspberry Pi or server: whether it is online, what it exposes " +
				"and whether it syncs.\n" +
				"The owner pairs devices with `crow instance pair` or in the Nest; no tool can."),
		crow.NewTool("crow_register_instance", "Name and describe this machine.", crow.Changes|crow.Reaches, local(f.register)).
			WithHelp("Give this computer or server a name and address among my devices.\n" +
				"Gives no token and pairs nothing. At most one instance is home." + profileHelp),
		crow.NewTool("crow_update_instance", "Rename, pause or resume a machine.", crow.Changes|crow.Reaches, local(f.update)).
			WithHelp("Change the name or address of a paired computer, laptop or server, or stop and restart its sync.\n" +
				"instance_id is an id or a name. paused stops calls and sync with that device or, on this instance, with all." + profileHelp),
		crow.NewTool("crow_revoke_instance", "Unpair a machine.", crow.Changes|crow.Reaches, local(f.revoke)).
			WithHelp("Cut off a lost, stolen or retired laptop or device.\n" +
				"Calls and sync stop at once, and only the owner can pair it again. Acts only with confirm: true, and never on the home " +
				"instance."),
	}
}

// local keeps a tool from paired instances and contacts, who have no say in this one's pairings.
func local[In any](run func(context.Context, In) (crow.Result, error)) func(context.Context, In) (crow.Result, error) {
	return func(ctx context.Context, in In) (crow.Result, error) {
		if caller := crow.CallerOf(ctx); caller.Via == crow.ViaInstance || caller.Contact != 0 {
			return crow.Result{}, crow.Errorf(crow.Denied, "An instance's pairings can be changed only by its owner, on that machine.")
		}
		return run(ctx, in)
	}
}

type listInput struct {
	Status string `json:"status,omitempty" enum:"active,offline,paused,revoked"`
}

func (f *Fleet) list(ctx context.Context, in listInput) (crow.Result, error) {
	if crow.CallerOf(ctx).Contact != 0 {
		return crow.Result{}, crow.Errorf(crow.Denied, "Only the owner may list the instances.")
	}
	all, err := f.List(ctx)
	all = slices.DeleteFunc(all, func(one Instance) bool { return in.Status != "" && one.Status() != in.Status })
	if len(all) == 0 {
		return crow.Textf("No instances. The owner pairs machines with crow instance pair, or in the Nest.").WithData(all), err
	}
	return crow.Result{Text: crow.Count(len(all), "instance", "instances") + ":", Data: all, Items: crow.Map(all, func(one Instance) crow.Item {
		return crow.Item{ID: one.Row, Facts: append(one.Facts(), f.env.TimeFact("last seen", one.SeenAt)), Notes: one.Notes()}
	})}, err
}

// details are what both register and update can set.
type details struct {
	GatewayURL  *string `json:"gateway_url" max:"500"`
	TailscaleIP *string `json:"tailscale_ip" max:"50"`
	Profile     string  `json:"sync_profile,omitempty" enum:"full,memory-only,blog-only,custom"`
	Topics      *string `json:"topics" max:"500"`
	Home        *bool   `json:"is_home"`
}

// actor tells the owner's own use of a tool from a model's.
func actor(ctx context.Context) string {
	if via := crow.CallerOf(ctx).Via; via == "nest" || via == "cli" {
		return byOwner
	}
	return byTool
}

func (d details) applyTo(in *Instance, by string) error {
	in.Profile = cmp.Or(d.Profile, in.Profile)
	setIf(&in.GatewayURL, d.GatewayURL)
	setIf(&in.TailscaleIP, d.TailscaleIP)
	setIf(&in.Topics, d.Topics)
	setIf(&in.Home, d.Home)
	switch {
	case d.Profile == "" && d.Topics == nil:
	case in.NarrowedBy == byOwner && by != byOwner:
		if in.wantsMemory() {
			return crow.Errorf(crow.Denied, "The owner kept memories out of the sync_profile of %q, and alone can change that, in the Nest.", in.Name)
		}
	default:
		in.NarrowedBy = crow.FactIf(!in.wantsMemory(), by)
	}
	return nil
}

func setIf[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

type registerInput struct {
	Name      string  `json:"name" max:"100"`
	Directory *string `json:"directory" max:"500"`
	Hostname  string  `json:"hostname,omitempty" max:"100"`
	details
}

func (f *Fleet) register(ctx context.Context, in registerInput) (crow.Result, error) {
	self, err := f.changeSelf(ctx, func(_ crow.Tx, r roll, self *Instance) error {
		setIf(&self.Directory, in.Directory)
		self.Hostname = cmp.Or(wire.CleanName(in.Hostname), self.Hostname)
		return cmp.Or(in.applyTo(self, actor(ctx)), r.rename(self, in.Name))
	})
	return crow.Textf("This instance is registered as %q (instance_id: %s, profile: %s). It needs no token: the owner pairs machines with crow instance pair.",
		self.Name, self.ID, self.Profile).WithData(self), err
}

type updateInput struct {
	Instance string `json:"instance_id" max:"100"`
	Name     string `json:"name,omitempty" max:"100"`
	details
	Status string `json:"status,omitempty" enum:"active,offline,paused"`
}

func (f *Fleet) update(ctx context.Context, in updateInput) (crow.Result, error) {
	if in == (updateInput{Instance: in.Instance}) {
		return crow.Result{}, crow.NothingToChange("name, gateway_url, tailscale_ip, sync_profile, topics, is_home and status")
	}
	changed, err := f.change(ctx, named(in.Instance), func(_ crow.Tx, r roll, one *Instance) error {
		by := actor(ctx)
		switch {
		case in.Status == "":
		case one.PausedBy == byOwner && by != byOwner:
			if in.Status != "paused" {
				return crow.Errorf(crow.Denied, "The owner paused %q, and alone can resume it: in the Nest, or with crow instance resume.", one.Name)
			}
		default:
			one.PausedBy, one.Offline = crow.FactIf(in.Status == "paused", by), in.Status == "offline"
		}
		return cmp.Or(in.applyTo(one, by), r.rename(one, in.Name))
	})
	text := fmt.Sprintf("Updated %q: %s, profile %s%s.", changed.Name, changed.Status(), changed.Profile, crow.FactIf(changed.State == paired, ", sync "+changed.Sync()))
	return crow.Result{Text: text, Data: changed}, err
}

type revokeInput struct {
	Instance string `json:"instance_id" max:"100"`
	Confirm  bool   `json:"confirm"`
}

func (f *Fleet) revoke(ctx context.Context, in revokeInput) (crow.Result, error) {
	r, err := f.roll(ctx)
	if err != nil {
		return crow.Result{}, err
	}
	one, err := named(in.Instance)(r)
	switch {
	case err != nil:
		return crow.Result{}, err
	case one.Home:
		return crow.Result{}, crow.Errorf(crow.Conflict, "%q is the home instance. Make another one home first.", one.Name)
	case one.State == own:
		return crow.Result{}, errOwnRevoked(one)
	case !in.Confirm:
		return crow.Textf("This would unpair %q, and only the owner can pair it again. Nothing has changed: to go ahead, pass confirm: true.", one.Name), nil
	}
	one, err = f.Revoke(ctx, one.ID)
	return crow.Textf("Revoked %q. Calls and sync with it have stopped.", one.Name).WithData(one), err
}
