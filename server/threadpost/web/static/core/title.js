let [screenName, unread] = ["", 0];

function write() {
  document.title = `${unread ? `(${unread}) ` : ""}${screenName ? `${screenName} · ` : ""}Threadpost`;
}

export function setTitle(name) {
  screenName = name;
  write();
}

export function setUnreadInTitle(count) {
  unread = count;
  write();
}
