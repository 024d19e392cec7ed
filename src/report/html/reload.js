// A page that was opened as a file may not fetch, so it looks at its own file through a hidden frame. The copy in
// the frame only tells when it was written. Reloading no more than needed keeps the reader's place and selection.
{
  const written = document.currentScript.dataset.written;
  if (location.search.startsWith("?look=")) {
    parent.postMessage(written, "*");
    stop();
  } else {
    const PAUSE = 700;
    // A slow drive needs time to answer, and a file that is missing just then never does.
    const PATIENCE = 10000;
    let frame, timer;
    const lookAfter = (delay) => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        // A new frame each time, since sending one to a new address would add to the history.
        frame?.remove();
        frame = Object.assign(document.createElement("iframe"), { hidden: true, src: `?look=${Date.now()}` });
        document.body.append(frame);
        lookAfter(PATIENCE);
      }, delay);
    };
    addEventListener("message", (event) => {
      if (event.source !== frame?.contentWindow) return;
      lookAfter(PAUSE);
      if (event.data !== written) location.reload();
    });
    addEventListener("DOMContentLoaded", () => {
      document.querySelector("time").textContent = new Date(Number(written)).toLocaleString();
      lookAfter(PAUSE);
    });
  }
}
