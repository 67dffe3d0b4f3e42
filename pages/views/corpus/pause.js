// Run the page once typing in the table has paused, or the pointer has left the table.
// A run in the middle of typing would make the table drop a cell.
const PAUSE = 2000; // milliseconds
const SETTLED = 200; // the table takes 150 milliseconds to report a cell
const TABLE = "[class*=st-key-documents-], #portal"; // an open cell is drawn in the portal

export default function ({ setTriggerValue }) {
  let timer = null;
  let left = false;
  const wait = (time) => {
    clearTimeout(timer);
    timer = setTimeout(report, time);
  };
  const report = () => {
    if (document.querySelector("#portal textarea")) return wait(PAUSE);
    timer = null;
    setTriggerValue("paused", true);
  };
  const typed = (event) => {
    if (!event.target.closest?.(TABLE)) return;
    left = false;
    wait(PAUSE);
  };
  const moved = (event) => {
    if (!timer || left || event.target.closest?.(TABLE)) return;
    left = true;
    wait(SETTLED);
  };
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  document.addEventListener("keydown", typed, options);
  document.addEventListener("paste", typed, options);
  document.addEventListener("pointermove", moved, options);
  return () => {
    listening.abort();
    clearTimeout(timer);
  };
}
