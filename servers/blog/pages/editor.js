// Keeps the preview in step with the editor. Without it, the preview shows what was last saved.

const PAUSE_MS = 250;

const preview = /** @type {HTMLElement} */ (document.getElementById("preview"));
const state = /** @type {HTMLElement} */ (document.getElementById("preview-state"));
const form = /** @type {HTMLFormElement} */ (document.querySelector(".editor form"));

let pending = new AbortController();
let timer = 0;

/**
 * Shows what the form holds now. An answer to an earlier request is dropped.
 * @returns {Promise<void>}
 */
async function refresh() {
	pending.abort();
	pending = new AbortController();
	const { signal } = pending;
	const typed = new FormData(form);
	const body = new URLSearchParams(
		["csrf", "content", "tags"].map((name) => [name, String(typed.get(name))]),
	);
	try {
		const reply = await fetch(preview.dataset.source ?? "", {
			method: "POST",
			body,
			signal,
			redirect: "error",
		});
		if (!reply.ok) throw new Error(reply.statusText);
		preview.innerHTML = await reply.text(); // the server has sanitised it
		state.textContent = "";
	} catch {
		if (!signal.aborted) state.textContent = "Not up to date";
	}
}

/**
 * Publishing takes the saved post, so it waits until what was typed is saved.
 * @returns {void}
 */
function holdPublishing() {
	const button = document.querySelector("#publishing button.primary");
	if (!(button instanceof HTMLButtonElement)) return;
	button.disabled = true;
	button.textContent = "Save before you publish";
}

form.addEventListener("input", () => {
	holdPublishing();
	clearTimeout(timer);
	timer = setTimeout(refresh, PAUSE_MS);
});

// A field that is refused must be seen, even if it was folded away.
form.querySelector("details:has([aria-invalid], .notice)")?.setAttribute("open", "");
form.addEventListener(
	"invalid",
	({ target }) => target instanceof Element && target.closest("details")?.setAttribute("open", ""),
	true,
);

if (form.hasAttribute("data-unsaved")) {
	holdPublishing();
	refresh();
}
