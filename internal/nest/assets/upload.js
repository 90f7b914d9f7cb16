// A form of the class "dropzone" sends each file as it is chosen or dropped, and shows its progress.

/**
 * Sends one file with the form's other fields. Resolves to the reason for a failure, or to "".
 * @param {HTMLInputElement} input
 * @param {HTMLFormElement} form
 * @param {File} file
 * @param {HTMLProgressElement} bar
 * @returns {Promise<string>}
 */
function sendFile(input, form, file, bar) {
	if (file.size > Number(input.dataset.maxBytes ?? Infinity)) {
		return Promise.resolve(input.dataset.tooLarge ?? "This file is too large.");
	}
	const body = new FormData(form);
	body.delete(input.name);
	body.append(input.name, file);
	return new Promise((resolve) => {
		const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
		request.upload.addEventListener("progress", ({ loaded, total }) => {
			bar.value = total ? loaded / total : 0;
		});
		request.addEventListener("loadend", () => {
			if (request.status === 204) resolve("");
			else if (request.status === 0)
				resolve("It could not be sent: it is a folder, or the connection broke.");
			else if (request.getResponseHeader("Content-Type")?.startsWith("text/plain"))
				resolve(request.responseText);
			else resolve("This page is out of date. Reload it and try again.");
		});
		request.open("POST", form.action);
		request.setRequestHeader("X-Crow-Upload", "1");
		request.send(body);
	});
}

/**
 * Replaces each element that has data-refresh and an id with its present version.
 * @returns {Promise<void>}
 */
async function refreshParts() {
	const reply = await fetch(location.href);
	const page = new DOMParser().parseFromString(await reply.text(), "text/html");
	for (const part of document.querySelectorAll("[data-refresh]")) {
		part.replaceWith(page.getElementById(part.id) ?? part);
	}
}

/**
 * Adds a line for a file that waits to be sent.
 * @param {HTMLElement} list
 * @param {File} file
 * @returns {HTMLProgressElement}
 */
function progressLine(list, file) {
	const line = list.appendChild(document.createElement("li"));
	line.appendChild(document.createElement("bdi")).textContent = file.name;
	const bar = line.appendChild(document.createElement("progress"));
	bar.ariaLabel = `Uploading ${file.name}`;
	bar.value = 0;
	return bar;
}

/**
 * Makes a form send files one after another, from its field and from drops anywhere on the page.
 * @param {HTMLFormElement} form
 * @param {HTMLInputElement} input
 * @returns {void}
 */
function takeDrops(form, input) {
	const list = form.appendChild(document.createElement("ul"));
	list.className = "uploads";
	list.ariaLive = "polite";
	let queue = Promise.resolve();
	let waiting = 0;

	/** @type {(files: FileList | null | undefined) => void} */
	const send = (files) => {
		if (!waiting) list.replaceChildren();
		for (const file of files ?? []) {
			const bar = progressLine(list, file);
			waiting++;
			queue = queue.then(async () => {
				const problem = await sendFile(input, form, file, bar);
				const outcome = document.createElement("span");
				outcome.className = problem ? "failed" : "badge good";
				outcome.textContent = problem || "Uploaded";
				if (waiting === 1) await refreshParts().catch(() => {}); // the list is then stale, no more
				waiting--;
				bar.replaceWith(outcome);
			});
		}
	};

	input.addEventListener("change", () => {
		send(input.files);
		input.value = "";
	});
	for (const type of ["dragover", "dragleave", "drop"]) {
		document.addEventListener(type, (event) => {
			if (!(event instanceof DragEvent) || !event.dataTransfer?.types.includes("Files")) return;
			event.preventDefault();
			form.classList.toggle("dragging", type === "dragover");
			if (type === "drop") send(event.dataTransfer.files);
		});
	}
	addEventListener("beforeunload", (event) => {
		if (waiting) event.preventDefault();
	});
}

for (const input of document.querySelectorAll("form.dropzone input[type=file]")) {
	if (input instanceof HTMLInputElement && input.form) takeDrops(input.form, input);
}
