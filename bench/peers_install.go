package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

const (
	graphVersion   = "2026.8.31" // of @modelcontextprotocol/server-memory
	serviceVersion = "12.4.0"    // of mcp-memory-service-lite, its makers' build without PyTorch
)

// fetchModel puts all-MiniLM-L6-v2, from the model hub, where mcp-memory-service looks for it.
const fetchModel = `
import pathlib, shutil, sys
from huggingface_hub import hf_hub_download
folder = pathlib.Path(sys.argv[1], ".cache/mcp_memory/onnx_models/all-MiniLM-L6-v2/onnx")
folder.mkdir(parents=True, exist_ok=True)
for name in ("onnx/model.onnx", "tokenizer.json"):
    shutil.copy(hf_hub_download("Xenova/all-MiniLM-L6-v2", name), folder)
`

// installPeers returns Crow, without and with its model, and its peers, which it installs on first use.
func installPeers(o options) ([]peer, error) {
	root := filepath.Join(o.dir, "peers-"+graphVersion+"-"+serviceVersion)
	venv, done := filepath.Join(root, "venv"), filepath.Join(root, "installed")
	if _, err := os.Stat(done); err != nil {
		log.Print("installing the peers in ", root)
		for _, step := range [][]string{
			{o.python, "-m", "venv", "--clear", venv},
			{venv + "/bin/python", "-c", `import sqlite3; assert hasattr(sqlite3.Connection, "load_extension"), "this Python's SQLite loads no extensions: name another with -python"`},
			{venv + "/bin/pip", "install", "mcp-memory-service-lite==" + serviceVersion},
			{venv + "/bin/python", "-c", fetchModel, root},
			{"npm", "install", "--prefix", root, "--no-audit", "--no-fund", "@modelcontextprotocol/server-memory@" + graphVersion},
		} {
			cmd := exec.Command(step[0], step[1:]...)
			cmd.Env = append(os.Environ(), "HF_HUB_DISABLE_TELEMETRY=1")
			if _, err := output(cmd); err != nil {
				return nil, err
			}
		}
		if err := os.WriteFile(done, nil, 0o600); err != nil {
			return nil, err
		}
	}
	pull := home{o.binary, filepath.Join(root, "crow"), "default"}.command("model", "pull")
	pull.Env = append(os.Environ(), pull.Env...) // for a proxy or certificates
	_, err := output(pull)
	return []peer{crowPeer(o, "Crow, keywords", "off"), graphPeer(root), crowPeer(o, "Crow, with meaning", "default"), servicePeer(root)}, err
}

func crowPeer(o options, name, model string) peer {
	return peer{
		name: name, meaning: model != "off",
		command: func(dir string) *exec.Cmd { return home{o.binary, dir, model}.command("stdio") },
		store:   func(_ int, text string) (string, object) { return "crow_store_memory", object{"content": text} },
		search:  func(query string) (string, object) { return "crow_search_memories", object{"query": query} },
		settle: func(dir string) error {
			_, err := output(home{o.binary, dir, model}.command("reindex"))
			return err
		},
	}
}

func graphPeer(root string) peer {
	return peer{
		name: "server-memory",
		command: func(dir string) *exec.Cmd {
			cmd := exec.Command("node", filepath.Join(root, "node_modules/@modelcontextprotocol/server-memory/dist/index.js"))
			cmd.Env = []string{"MEMORY_FILE_PATH=" + filepath.Join(dir, "memory.jsonl")}
			return cmd
		},
		store: func(i int, text string) (string, object) {
			return "create_entities", object{"entities": []object{{"name": fmt.Sprint("fact ", i), "entityType": "fact", "observations": []string{text}}}}
		},
		search: func(query string) (string, object) { return "search_nodes", object{"query": query} },
	}
}

// servicePeer runs offline and announces nothing. Its search for near duplicates is off,
// since it would refuse some of the generated texts; that and no quality scoring only make it quicker.
func servicePeer(root string) peer {
	return peer{
		name: "mcp-memory-service", meaning: true,
		command: func(dir string) *exec.Cmd {
			cmd := exec.Command(filepath.Join(root, "venv/bin/memory"), "server")
			cmd.Dir = dir
			cmd.Env = append(inherited("PATH"), "HOME="+root, "MCP_MEMORY_BASE_DIR="+dir, "MCP_MEMORY_STORAGE_BACKEND=sqlite_vec",
				"MCP_MEMORY_USE_ONNX=1", "MCP_MEMORY_ONNX_ALLOW_DOWNLOAD=0", "HF_HUB_OFFLINE=1", "HF_HUB_DISABLE_TELEMETRY=1",
				"ORT_DISABLE_TELEMETRY=1", "DO_NOT_TRACK=1", "MCP_MDNS_ENABLED=false", "MCP_BACKUP_ENABLED=false",
				"MCP_QUALITY_SYSTEM_ENABLED=false", "MCP_SEMANTIC_DEDUP_ENABLED=false")
			return cmd
		},
		store:  func(_ int, text string) (string, object) { return "memory_store", object{"content": text} },
		search: func(query string) (string, object) { return "memory_search", object{"query": query} },
	}
}
