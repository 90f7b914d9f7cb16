// Opens events with nostr-tools, and answers each in the same form with the same text.
// Usage: node nostr.ts SECRET_KEY FILE, where FILE holds a JSON list of events.
import { readFileSync } from "node:fs";
import { type Event, finalizeEvent, getEventHash, nip17, nip44, verifyEvent } from "nostr-tools";
import { hexToBytes } from "nostr-tools/utils";

type Opened = { id: string; from: string; text: string; reply: Event };

const secret: Uint8Array = hexToBytes(process.argv[2]);

function openDirect(event: Event): Opened {
	const key = nip44.getConversationKey(secret, event.pubkey);
	const text = nip44.decrypt(event.content, key);
	const content = nip44.encrypt(text, key);
	const tags = [["p", event.pubkey]];
	const reply = finalizeEvent({ kind: 4, created_at: event.created_at, tags, content }, secret);
	return { id: event.id, from: event.pubkey, text, reply };
}

function openWrap(wrap: Event): Opened {
	const seal: Event = JSON.parse(nip44.decrypt(wrap.content, nip44.getConversationKey(secret, wrap.pubkey)));
	if (!verifyEvent(seal) || seal.kind !== 13 || seal.tags.length > 0) throw new Error("bad seal");
	const rumor = nip17.unwrapEvent(wrap, secret);
	if (rumor.kind !== 14 || "sig" in rumor) throw new Error("bad rumor");
	const reply = nip17.wrapEvent(secret, { publicKey: rumor.pubkey }, rumor.content);
	return { id: getEventHash(rumor), from: rumor.pubkey, text: rumor.content, reply };
}

function open(event: Event): Opened {
	if (!verifyEvent(event)) throw new Error(`event ${event.id} does not verify`);
	return event.kind === 4 ? openDirect(event) : openWrap(event);
}

const events: Event[] = JSON.parse(readFileSync(process.argv[3], "utf8"));
console.log(JSON.stringify(events.map(open)));
