// Calls to the routes under /chat.
import { html } from "./dom.js";

class Refusal extends Error {}

async function send(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`/chat/${path}`, { method, headers, body: JSON.stringify(body) });
  if (response.status === 401) location.reload();
  if (response.ok) return response;
  const { detail } = await response.json();
  throw new Refusal(typeof detail === "string" ? detail : response.statusText);
}

export async function call(method, path, body) {
  return (await send(method, path, body)).json();
}

export async function download(path) {
  const response = await send("GET", path);
  const name = response.headers.get("Content-Disposition").split('"')[1];
  const href = URL.createObjectURL(await response.blob());
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A listener that runs `work`, and says in `place` why it failed.
export function reporting(place, { say }, work) {
  return async (event) => {
    const control = event?.currentTarget;
    if (control?.ariaBusy) return;
    place.querySelector(":scope > .lx-problem")?.remove();
    control?.setAttribute("aria-busy", "true");
    try {
      await work();
    } catch (error) {
      const cause = error instanceof Refusal ? error.message : say("notices.unreachable");
      place.append(html("p", { class: "lx-problem", role: "alert" }, cause));
    } finally {
      control?.removeAttribute("aria-busy");
    }
  };
}
