/** The page's link to the host's server, which gives every client the same changes in the same order. */

import { randomID } from "./utils.mjs";

const waiting = new Map();
const channels = new Map();
let link;

/** What to do with each kind of message. */
export const handlers = {
  echo() {},
  socket({ channel, data, user }) {
    socket.spy?.(data);
    const deliver = () => channels.get(channel)?.(data, user);
    if (socket.held) socket.held.push(deliver);
    else deliver();
  },
};

function send(message) {
  const ticket = randomID();
  link.send(JSON.stringify({ ...message, ticket }));
  return new Promise(resolve => waiting.set(ticket, resolve));
}

export const operate = operation => send({ type: "operation", ...operation });

/** Resolves once this client has everything that the server had when it was called. */
export const catchUp = () => send({ type: "echo" });

/** The module socket. It skips the sender, and the server names the sending user. */
export const socket = {
  /** While this is a list, incoming messages wait in it. */
  held: null,
  /** A function that is shown each incoming message. */
  spy: null,
  on: (channel, listener) => channels.set(channel, listener),
  emit: (channel, data, { recipients } = {}) =>
    link.send(JSON.stringify({ type: "socket", channel, data, recipients })),
};

/** Whatever arrives while the page loads waits for `resume`. */
export function join(world, user) {
  link = new WebSocket(`ws://${location.host}/socket?world=${world}&user=${user}`);
  let early = [];
  const handle = message => {
    const handled = (async () => handlers[message.type](message))();
    waiting.get(message.ticket)?.(handled);
  };
  const resume = () => {
    const backlog = early;
    early = null;
    backlog.forEach(handle);
  };
  return new Promise(resolve => {
    link.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === "world") resolve({ ...message, resume });
      else if (early) early.push(message);
      else handle(message);
    };
  });
}
