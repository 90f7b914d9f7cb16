package storage

import (
	"context"
	"os"

	"github.com/crow-mcp/crow"
)

// commands are `crow storage add` and `crow storage move`.
func (f Files) commands() []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_storage_add", "Store a copy of a file.", crow.Adds, f.addCommand),
		crow.NewTool("crow_storage_move", "Move every file to the disk or to S3.", crow.Changes|crow.Reaches, f.moveCommand).
			WithHelp("Each copy is checked before its original is removed.\nCrow can keep running. If the move is stopped, run it again to go on."),
	}
}

type localFile struct {
	File      string  `json:"file" max:"4096"`
	ProjectID crow.ID `json:"project_id,omitempty" doc:"the project that it belongs to, by id or name"`
}

func (f Files) addCommand(ctx context.Context, in localFile) (crow.Result, error) {
	content, err := os.Open(in.File)
	if err != nil {
		return crow.Result{}, crow.Errorf(crow.Invalid, "%w", err)
	}
	defer content.Close()
	info, err := content.Stat()
	if err != nil {
		return crow.Result{}, err
	} else if info.IsDir() {
		return crow.Result{}, crow.Errorf(crow.Invalid, "%s is a folder: name a file", in.File)
	}
	file, err := f.Put(ctx, Upload{Name: info.Name(), Size: info.Size(), Project: in.ProjectID}, content)
	result := crow.Textf("Stored %s (id: %d).\nKey: %s", file.Name, file.ID, file.Key)
	result.Data = file
	return result, err
}

type destination struct {
	Store string `json:"store" enum:"disk,s3"`
}

func (f Files) moveCommand(ctx context.Context, in destination) (crow.Result, error) {
	moved, err := f.Move(ctx, in.Store, func(so Moved) { crow.Report(ctx, so.Files, 0, "files moved") })
	if err != nil && moved.Files > 0 {
		err = crow.Errorf(crow.Unavailable, "%w\n%s moved; run the command again for the rest", err, crow.Count(moved.Files, "file was", "files were"))
	}
	return crow.Result{Text: moved.String(), Data: moved}, err
}
