#!/usr/bin/env bash
# Builds what a release consists of: an archive for each target, a .deb for each
# Linux target, and their checksums. Go takes the version from Git.
set -euo pipefail
umask 022

all_targets=(linux-amd64 linux-arm64 linux-armv7 darwin-amd64 darwin-arm64 windows-amd64)
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

usage() {
	echo "Usage: $0 [-o FOLDER] [TARGET...]"
	echo "Targets: ${all_targets[*]} (default: all). The folder defaults to dist in the checkout."
}

fail() {
	echo "$1" >&2
	exit "${2:-1}"
}

require() { command -v "$1" >/dev/null || fail "$2 needs $1, which is not on PATH."; }

# compile TARGET FILE. The caller's GOFLAGS come last, so they can undo -trimpath.
compile() {
	local arch=${1#*-}
	GOFLAGS="-trimpath $(go env GOFLAGS)" CGO_ENABLED=0 GOOS=${1%-*} GOARCH=${arch%v7} GOARM=7 \
		go build -C "$checkout" -buildvcs=true -ldflags='-s -w' -o "$2" ./cmd/crow
}

version_of() { go version -m "$1" | awk '$1 == "mod" { print substr($3, 2) }'; }

# archive TARGET FOLDER packs the folder, under its own name.
archive() {
	local name=${2##*/}
	if [[ $1 == windows-* ]]; then
		(cd "$2/.." && zip -qrX "$made/$name.zip" "$name")
	else
		tar -C "$2/.." --sort=name --owner=0 --group=0 --numeric-owner --mtime="@$SOURCE_DATE_EPOCH" -cf - "$name" |
			gzip -n >"$made/$name.tar.gz"
	fi
}

# deb TARGET VERSION FOLDER makes a package of an archive's folder.
deb() {
	local arch=${1#*-} root=$work/deb-$1
	local version=${2//-/\~} # so that 1.0.0-rc.1 comes before 1.0.0
	arch=${arch/armv7/armhf}
	install -D "$3/crow" "$root/usr/bin/crow"
	install -D -m 644 "$3/LICENSE" "$root/usr/share/doc/crow/copyright"
	cp -R "$3/README.md" "$3/docs" "$root/usr/share/doc/crow"
	mkdir "$root/DEBIAN"
	cat >"$root/DEBIAN/control" <<-END
		Package: crow
		Version: $version
		Architecture: $arch
		Maintainer: The Crow authors
		Installed-Size: $(du -sk "$root/usr" | cut -f1)
		Recommends: ca-certificates
		Section: utils
		Priority: optional
		Description: one memory and workspace for all your AI clients
		 Crow is a self-hosted MCP platform. Run "crow connect" to add it to a client,
		 and "crow service install" to keep its gateway running.
	END
	dpkg-deb --root-owner-group -Zgzip -z6 --build "$root" "$made/crow_${version}_$arch.deb" >/dev/null
}

release() {
	local target=$1 program=$work/crow version folder
	echo "Building $target"
	[[ $target != windows-* ]] || program+=.exe
	compile "$target" "$program"
	version=$(version_of "$program")
	folder=$work/crow-$version-$target
	mkdir "$folder"
	mv "$program" "$folder"
	cp -R --no-preserve=mode "$checkout"/{LICENSE,README.md,docs} "$folder"
	archive "$target" "$folder"
	[[ $target != linux-* ]] || deb "$target" "$version" "$folder"
	rm -r "$folder"
}

out=$checkout/dist
targets=()
while (($#)); do
	case $1 in
	-h | --help) usage && exit ;;
	-o) out=${2:?-o needs a folder} && shift ;;
	*) targets+=("$1") ;;
	esac
	shift
done
((${#targets[@]})) || targets=("${all_targets[@]}")
for target in "${targets[@]}"; do
	[[ " ${all_targets[*]} " == *" $target "* ]] || fail "No target is called '$target'."$'\n'"$(usage)" 2
	[[ $target != linux-* ]] || require dpkg-deb "$target"
	[[ $target != windows-* ]] || require zip "$target"
done
require go "A release"
[[ -d $checkout/.git ]] || fail "The version comes from Git, so build in a clone: $checkout has no .git folder."
SOURCE_DATE_EPOCH=$(git -C "$checkout" log -1 --format=%ct)
export SOURCE_DATE_EPOCH
mkdir -p "$out"

# Nothing reaches the folder until every target is built.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
made=$work/made
mkdir "$made"
for target in "${targets[@]}"; do release "$target"; done
mv "$made"/* "$out"
cd "$out"
shopt -s nullglob
sha256sum crow-*.{tar.gz,zip} crow_*.deb | tee SHA256SUMS
