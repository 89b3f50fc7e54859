// Sends a file or pasted rows to Python, and then the choice of target and learner.
const byId = (id) => document.getElementById(id);

async function read(file) {
  if (!file) return;
  const most = Number(document.body.dataset.mostBytes);
  if (file.size > most) return say(BENCH_WORDS.tooLarge.replace("{size}", most / 1e6));
  const reader = new FileReader();
  reader.readAsDataURL(file);
  await new Promise((resolve) => (reader.onloadend = resolve));
  if (reader.error) return say(BENCH_WORDS.unreadable);
  const reply = await ask({ do: "read", data: reader.result.split(",")[1] ?? "" });
  byId("choices").hidden = !reply;
  if (!reply) return;
  byId("target").replaceChildren(...reply.columns.map((name) => new Option(name, name, false, name === reply.target)));
  byId("target").focus();
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  read(event.dataTransfer.files[0]);
});
byId("file").addEventListener("change", ({ target }) => read(target.files[0]));
byId("use").addEventListener("click", () => read(new Blob([byId("rows").value])));
byId("learn").addEventListener("click", async () => {
  if (await ask({ do: "learn", target: byId("target").value, algorithm: byId("algorithm").value })) location.reload();
});
