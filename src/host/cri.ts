// The few calls of the CRI that untild makes. All only read. The numbers of the fields are those of api.proto in
// kubernetes/cri-api, and are the same in v1 and v1alpha2.
import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { Client, credentials, status, type ServiceError } from '@grpc/grpc-js';
import { configuredIn, type RuntimeStatus } from './runtime-status.js';

/** As for the kubelet. A list of sandboxes has all the annotations of every pod. */
const MAX_MESSAGE_BYTES = 16 * 2 ** 20;
/** cri-dockerd writes this before an image's digest or ID. */
const DOCKER_SCHEME = /^docker(-pullable)?:\/\//;
const CONTAINER_STATES = ['created', 'running', 'exited', 'unknown'] as const;
const CGROUP_DRIVERS = ['systemd', 'cgroupfs'];

/** One run of a container. Times are milliseconds on this host's clock. */
export interface Run {
  container: string;
  restarts: number;
  /** What the runtime calls its image: a name, if the image still has one, and then a digest or an ID. */
  image: string[];
  state: (typeof CONTAINER_STATES)[number];
  startedAt: number;
  finishedAt: number;
  exitCode: number;
  reason: string;
  message: string;
  logFile: string;
  /** The paths of the host that it mounts. */
  mounts: string[];
  /** How long the kubelet lets it take to stop. */
  graceMs: number;
}

/** The sandbox of a pod. One `uid` may have had several. */
export interface Sandbox {
  /** That of a static pod ends with the node's name. */
  name: string;
  namespace: string;
  uid: string;
  isUp: boolean;
  createdAt: number;
  /** When the kubelet read the static pod's file. */
  seenAt: number;
  runs: Run[];
}

/** A protobuf message, read by the numbers of its fields. */
class Message {
  private readonly fields: [number, Buffer | number][] = [];

  constructor(bytes: Uint8Array = new Uint8Array()) {
    const reader = new BinaryReader(bytes);
    while (reader.pos < reader.len) {
      const [field, type] = reader.tag();
      if (type === WireType.LengthDelimited) this.fields.push([field, Buffer.from(reader.bytes())]);
      else if (type === WireType.Varint) this.fields.push([field, Number(reader.int64())]);
      else reader.skip(type);
    }
  }

  all = (field: number): Buffer[] => this.fields.filter(([each]) => each === field).map(([, value]) => value as Buffer);
  messages = (field: number): Message[] => this.all(field).map((bytes) => new Message(bytes));
  message = (field: number): Message => new Message(this.all(field)[0]);
  text = (field: number): string => String(this.all(field)[0] ?? '');
  number = (field: number): number => Number(this.all(field)[0] ?? 0);
  time = (field: number): number => this.number(field) / 1e6;
  entry = (field: number, key: string): string | undefined =>
    this.messages(field)
      .find((entry) => entry.text(1) === key)
      ?.text(2);
}

/** A message with one field, which holds a text or another message. */
function encode(field: number, value: string | Buffer): Buffer {
  return Buffer.from(new BinaryWriter().tag(field, WireType.LengthDelimited).bytes(Buffer.from(value)).finish());
}

const hasCode = (error: unknown, code: status): boolean => (error as ServiceError).code === code;

type Ask = (method: string, request?: Buffer) => Promise<Message>;

async function withCri<T>(socket: string, timeoutMs: number, work: (ask: Ask) => Promise<T>): Promise<T> {
  // Each use opens a new channel, or gRPC's back-off would hide a runtime that has come back.
  const options = {
    'grpc.use_local_subchannel_pool': 1,
    'grpc.enable_http_proxy': 0,
    'grpc.enable_channelz': 0,
    'grpc.max_receive_message_length': MAX_MESSAGE_BYTES,
  };
  const client = new Client(`unix:${socket}`, credentials.createInsecure(), options);
  const deadline = Date.now() + timeoutMs;
  const asIs = (bytes: Buffer): Buffer => bytes;
  const call = (path: string, request: Buffer = Buffer.alloc(0)): Promise<Message> =>
    new Promise<Buffer | undefined>((resolve, reject) => {
      client.makeUnaryRequest(path, asIs, asIs, request, { deadline }, (error, reply) =>
        error ? reject(error) : resolve(reply),
      );
    }).then((reply) => new Message(reply));
  try {
    for (const version of ['v1', 'v1alpha2']) {
      try {
        return await work((method, request) => call(`/runtime.${version}.${method}`, request));
      } catch (error) {
        if (!hasCode(error, status.UNIMPLEMENTED)) throw error;
      }
    }
    throw Object.assign(new Error('it serves neither CRI v1 nor v1alpha2; is its cri plugin disabled?'), {
      code: 'NO_CRI',
    });
  } finally {
    client.close();
  }
}

const askForImage = (ask: Ask, image: string): Promise<Message> =>
  ask('ImageService/ImageStatus', encode(1, encode(1, image)));

/** An image's tags and digests. */
const namesOf = (image: Message): string[] => [...image.all(2), ...image.all(3)].map(String);

/** The names under which a CRI runtime has an image: none if it lacks it. ImageStatus never pulls. */
export async function criImageNames(socket: string, image: string, timeoutMs: number): Promise<string[]> {
  return namesOf((await withCri(socket, timeoutMs, (ask) => askForImage(ask, image))).message(1));
}

async function readRun(ask: Ask, id: string): Promise<Run[]> {
  let run: Message;
  try {
    run = (await ask('RuntimeService/ContainerStatus', encode(1, id))).message(1);
  } catch (error) {
    // The kubelet has just cleaned it up.
    if (hasCode(error, status.NOT_FOUND)) return [];
    throw error;
  }
  return [
    {
      container: run.message(2).text(1),
      restarts: run.message(2).number(2),
      image: [run.message(8).text(1), run.text(9).replace(DOCKER_SCHEME, '')],
      state: CONTAINER_STATES[run.number(3)] ?? 'unknown',
      startedAt: run.time(5),
      finishedAt: run.time(6),
      exitCode: run.number(7),
      reason: run.text(10),
      message: run.text(11),
      logFile: run.text(15),
      mounts: run.messages(14).map((mount) => mount.text(2)),
      graceMs: Number(run.entry(13, 'io.kubernetes.pod.terminationGracePeriod') ?? 30) * 1000,
    },
  ];
}

async function readRuns(ask: Ask, sandbox: Message): Promise<Run[]> {
  const containers = await ask('RuntimeService/ListContainers', encode(1, encode(3, sandbox.text(1))));
  return (await Promise.all(containers.messages(1).map((container) => readRun(ask, container.text(1))))).flat();
}

async function readSandbox(ask: Ask, sandbox: Message, withRuns = true): Promise<Sandbox> {
  const metadata = sandbox.message(2);
  return {
    name: metadata.text(1),
    uid: metadata.text(2),
    namespace: metadata.text(3),
    isUp: sandbox.number(3) === 0,
    createdAt: sandbox.time(4),
    seenAt: Date.parse(sandbox.entry(6, 'kubernetes.io/config.seen') ?? '') || 0,
    runs: withRuns ? await readRuns(ask, sandbox) : [],
  };
}

async function idAndNamesOf(ask: Ask, image: string): Promise<string[]> {
  try {
    return (await askForImage(ask, image)).messages(1).flatMap((found) => [found.text(1), ...namesOf(found)]);
  } catch (error) {
    // CRI-O answers UNKNOWN to a name that it can't parse, and it can't have such an image.
    if (hasCode(error, status.UNKNOWN)) return [];
    throw error;
  }
}

export interface RuntimeContents {
  sandboxes: Sandbox[];
  /** The ID and all the names of each image that was asked for. One that the runtime lacks has none. */
  images: Map<string, string[]>;
}

/** The sandboxes of the static pods, and what the runtime has of these images. */
export function criStaticPods(socket: string, images: string[], timeoutMs: number): Promise<RuntimeContents> {
  return withCri(socket, timeoutMs, async (ask) => {
    const all = (await ask('RuntimeService/ListPodSandbox')).messages(1);
    const fromFiles = all.filter((sandbox) => sandbox.entry(6, 'kubernetes.io/config.source') === 'file');
    const sandboxes = await Promise.all(fromFiles.map((sandbox) => readSandbox(ask, sandbox)));
    const found = await Promise.all(images.map((image) => idAndNamesOf(ask, image)));
    return { sandboxes, images: new Map(images.map((image, index) => [image, found[index]!])) };
  });
}

/** The sandboxes of all pods. */
export function criSandboxes(socket: string, withRuns: boolean, timeoutMs: number): Promise<Sandbox[]> {
  return withCri(socket, timeoutMs, async (ask) => {
    const all = (await ask('RuntimeService/ListPodSandbox')).messages(1);
    return Promise.all(all.map((sandbox) => readSandbox(ask, sandbox, withRuns)));
  });
}

/** What a runtime says of itself. */
export function criStatus(socket: string, timeoutMs: number): Promise<RuntimeStatus> {
  return withCri(socket, timeoutMs, async (ask) => {
    const verbose = Buffer.from(new BinaryWriter().tag(1, WireType.Varint).bool(true).finish());
    const reply = await ask('RuntimeService/Status', verbose);
    const config = await ask('RuntimeService/RuntimeConfig').catch((error: unknown) => {
      if (!hasCode(error, status.UNIMPLEMENTED)) throw error;
    });
    const conditions = reply.message(1).messages(1);
    const offeredDriver = config?.messages(1).map((linux) => CGROUP_DRIVERS[linux.number(1)])[0];
    const configured = configuredIn(reply.entry(2, 'config'), reply.entry(2, 'cniconfig'));
    return {
      ...configured,
      conditions: conditions.map((each) => ({
        type: each.text(1),
        isTrue: each.number(2) === 1,
        message: each.text(4),
      })),
      offeredDriver,
      cgroupDriver: offeredDriver ?? configured.cgroupDriver,
    };
  });
}
