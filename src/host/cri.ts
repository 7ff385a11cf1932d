import { BinaryReader, BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { Client, credentials, status, type ServiceError } from '@grpc/grpc-js';

/** The values of the length-delimited fields with these numbers. Those used here are the same in v1 and v1alpha2. */
function fields(message: Uint8Array, ...numbers: number[]): Buffer[] {
  const reader = new BinaryReader(message);
  const found: Buffer[] = [];
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    if (numbers.includes(number) && type === WireType.LengthDelimited) found.push(Buffer.from(reader.bytes()));
    else reader.skip(type);
  }
  return found;
}

/** ImageStatusRequest { ImageSpec image = 1 { string image = 1 } } */
function encode(image: string): Buffer {
  const request = new BinaryWriter().tag(1, WireType.LengthDelimited).fork();
  return Buffer.from(request.tag(1, WireType.LengthDelimited).string(image).join().finish());
}

/** ImageStatusResponse { Image image = 1 { repeated string repo_tags = 2, repo_digests = 3 } } */
function decode(response: Buffer): string[] {
  return fields(response, 1).flatMap((image) => fields(image, 2, 3).map(String));
}

/** The names under which a CRI runtime has an image: none if it lacks it. ImageStatus never pulls. */
export async function criImageNames(socket: string, image: string, timeoutMs: number): Promise<string[]> {
  // A channel of its own each time, so that gRPC's back-off does not hide a runtime that has come back.
  const options = { 'grpc.use_local_subchannel_pool': 1, 'grpc.enable_http_proxy': 0, 'grpc.enable_channelz': 0 };
  const client = new Client(`unix:${socket}`, credentials.createInsecure(), options);
  const ask = (version: string): Promise<string[]> =>
    new Promise((resolve, reject) => {
      const method = `/runtime.${version}.ImageService/ImageStatus`;
      client.makeUnaryRequest(method, encode, decode, image, { deadline: Date.now() + timeoutMs }, (error, names) =>
        error ? reject(error) : resolve(names ?? []),
      );
    });
  try {
    for (const version of ['v1', 'v1alpha2']) {
      try {
        return await ask(version);
      } catch (error) {
        if ((error as ServiceError).code !== status.UNIMPLEMENTED) throw error;
      }
    }
    throw new Error('it serves neither CRI v1 nor v1alpha2; is its cri plugin disabled?');
  } finally {
    client.close();
  }
}
