// Keeps each element that has an id and data-live up to date, while the page can be seen.

const pause = 2000; // milliseconds between looks

/**
 * Makes a node like its newer version. What is the same stays, and so keeps its focus and selection.
 * @param {ChildNode} shown
 * @param {ChildNode} fresh
 * @returns {void}
 */
function renew(shown, fresh) {
	if (shown.isEqualNode(fresh)) return;
	if (!shown.cloneNode().isEqualNode(fresh.cloneNode())) {
		shown.replaceWith(fresh);
		return;
	}
	const [before, after] = [[...shown.childNodes], [...fresh.childNodes]];
	for (const gone of before.slice(after.length)) gone.remove();
	for (const [i, node] of after.entries()) {
		if (i < before.length) renew(before[i], node);
		else shown.appendChild(node);
	}
}

// A look between a form and the page that it leads to would take that page's message.
let resumeAt = 0;
document.addEventListener("submit", () => {
	resumeAt = Date.now() + 5 * pause;
});

/**
 * Fetches the page again, and renews its live parts.
 * @returns {Promise<void>}
 */
async function look() {
	if (document.hidden || Date.now() < resumeAt) return;
	const reply = await fetch(location.href, { redirect: "manual", signal: AbortSignal.timeout(10 * pause) });
	if (!reply.ok) return;
	const page = new DOMParser().parseFromString(await reply.text(), "text/html");
	for (const part of document.querySelectorAll("[data-live]")) {
		renew(part, page.getElementById(part.id) ?? part);
	}
}

/**
 * Looks for as long as the page is open. A look that fails, as while Crow restarts, is made up by the next.
 * @returns {void}
 */
function keepLooking() {
	setTimeout(() => look().then(keepLooking, keepLooking), pause);
}

keepLooking();

document.addEventListener("keydown", ({ key, ctrlKey, metaKey, repeat, target }) => {
	if (key === "Enter" && (ctrlKey || metaKey) && !repeat && target instanceof HTMLTextAreaElement) {
		target.form?.requestSubmit();
	}
});
