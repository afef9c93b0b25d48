// Runs after textual-serve's script, which connects the terminal in window.onload.

const connect = window.onload;

window.onload = async () => {
  const token = new URLSearchParams(location.search).get("token");
  const address = new URL(`ws/${encodeURIComponent(token)}`, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  document.getElementById("terminal").dataset.sessionWebsocketUrl = address.href;

  // The terminal measures its cells once, so the font must be there first.
  await document.fonts.load('15px "Roboto Mono"').catch(() => {});
  connect();

  // Taking the focus tells the server, so it has to wait for the connection.
  new MutationObserver((_, observer) => {
    if (document.body.classList.contains("-first-byte")) {
      observer.disconnect();
      document.querySelector("#terminal textarea").focus();
    }
  }).observe(document.body, { attributeFilter: ["class"] });
};
