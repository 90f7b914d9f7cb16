// Comforts for the Media pages: keys, marks without a reload, and a player that plays on.

/**
 * Posts a form in the background, and reports whether Crow accepted it.
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement | null} button
 * @returns {Promise<boolean>}
 */
async function send(form, button) {
	const body = new URLSearchParams();
	for (const [name, value] of new FormData(form, button)) body.append(name, String(value));
	const request = { method: "POST", body, headers: { "X-Crow-Upload": "1" } }; // asks for no redirect
	const answer = await fetch(form.getAttribute("action") ?? "", request).catch(() => null);
	return answer?.status === 204;
}

/**
 * Shows a mark as set or not.
 * @param {HTMLButtonElement} button
 * @param {boolean} on
 * @returns {void}
 */
function show(button, on) {
	button.ariaPressed = String(on);
	button.value = (on ? button.dataset.off : button.dataset.on) ?? "";
}

document.addEventListener("submit", async (event) => {
	const { target: form, submitter: button } = event;
	if (!(form instanceof HTMLFormElement && button instanceof HTMLButtonElement)) return;
	if (!form.matches(".marks:not([data-failed])")) return;
	event.preventDefault();
	const on = button.ariaPressed !== "true";
	if (!(await send(form, button))) {
		form.dataset.failed = ""; // the usual way shows the reason
		form.requestSubmit(button);
		return;
	}
	show(button, on);
	if (button.matches("[data-vote]")) {
		for (const other of form.querySelectorAll("button")) {
			if (other.matches("[data-vote]")) show(other, other === button);
		}
	}
});

/**
 * Marks the article read, and shows its full text once Crow has fetched that.
 * @param {HTMLFormElement} form
 * @returns {Promise<void>}
 */
async function openArticle(form) {
	if (!(await send(form, null))) return;
	const read = document.querySelector("[data-key=m]");
	if (read instanceof HTMLButtonElement) show(read, true);
	const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
	const [shown, full] = [document, page].map((from) => from.getElementById("story"));
	if (shown && full && !shown.isEqualNode(full)) shown.replaceWith(full);
}

const opening = document.querySelector("form.opening");
if (opening instanceof HTMLFormElement) openArticle(opening);

/**
 * Moves to the next or previous article of a list, and past its end to the next page.
 * @param {number} step
 * @returns {void}
 */
function move(step) {
	const rows = [...document.querySelectorAll("li[data-article]")];
	const at = rows.findIndex((row) => row.matches(":focus-within"));
	const title = rows[at < 0 ? 0 : at + step]?.querySelector("a.title");
	if (title instanceof HTMLElement) title.focus();
	else press(document.querySelector(step > 0 ? "a[rel=next]" : "a[rel=prev]"));
}

/**
 * @param {Element | null} control
 * @returns {void}
 */
function press(control) {
	if (control instanceof HTMLElement) control.click();
}

document.addEventListener("keydown", (event) => {
	const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
	if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
	const article = document.querySelector("li[data-article]:focus-within, article[data-article]");
	if (event.key === "j" || event.key === "k") move(event.key === "j" ? 1 : -1);
	else if (event.key === "?") document.getElementById("keys")?.togglePopover();
	else if (/^[osm]$/.test(event.key) && article) press(article.querySelector(`[data-key=${event.key}]`));
	else return;
	event.preventDefault();
});

// One player plays at a time, takes up where it stopped, and hands over to the next.
const players = [...document.querySelectorAll("audio")];
for (const [i, player] of players.entries()) {
	const place = `place:${player.src}`;
	player.addEventListener("loadedmetadata", () => {
		player.currentTime = Number(localStorage.getItem(place));
	});
	player.addEventListener("timeupdate", () => {
		if (player.ended) localStorage.removeItem(place);
		else if (player.currentTime > 0) localStorage.setItem(place, String(player.currentTime));
	});
	player.addEventListener("play", () => {
		for (const other of players) if (other !== player) other.pause();
	});
	player.addEventListener("ended", () => {
		if (player.closest(".queue")) players[i + 1]?.play();
	});
	player.addEventListener("error", async () => {
		const answer = await fetch(player.src, { headers: { Range: "bytes=0-0" } }).catch(() => null);
		const said = answer?.headers.get("Content-Type")?.startsWith("text/plain") && (await answer.text());
		const notice = Object.assign(document.createElement("p"), { className: "notice bad", role: "alert" });
		notice.textContent = `This cannot be played: ${said || "the recording did not load"}`;
		player.after(notice);
	});
}
