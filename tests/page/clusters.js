// Clusters for the tests, as Kubernetes lists.

/**
 * Numbers from 0 up to 1, the same for the same seed.
 * @param {number} seed
 */
export function randomNumbers(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** @type {(name: string, zone: string, cores: number, labels?: object) => object} */
export const node = (name, zone, cores, labels = {}) => ({
  apiVersion: "v1",
  kind: "Node",
  metadata: {
    name,
    labels: { "kubernetes.io/hostname": name, "topology.kubernetes.io/zone": zone, ...labels },
  },
  status: {
    allocatable: { cpu: `${cores}`, memory: `${4 * cores}Gi`, pods: "110" },
    conditions: [{ type: "Ready", status: "True" }],
  },
});

/** @type {(facts: {name: string, owner: string, nodeName: string, millicores: number, uid?: string, labels?: object}) => object} */
export const pod = ({ name, owner, nodeName, millicores, uid, labels }) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: {
    name,
    uid,
    labels,
    namespace: "shop",
    ownerReferences: [{ apiVersion: "apps/v1", kind: "ReplicaSet", name: owner, controller: true }],
  },
  spec: {
    nodeName,
    containers: [{ name: "main", resources: { requests: { cpu: `${millicores}m`, memory: "1Gi" } } }],
  },
  status: { phase: "Running", conditions: [{ type: "Ready", status: "True" }] },
});

/** @param {object[]} items */
export const list = (items) => JSON.stringify({ apiVersion: "v1", kind: "List", items });

/** Sixty half-empty nodes, whose pods have UUIDs, other UIDs or none. */
export function looseCluster() {
  const random = randomNumbers(1);
  const nodes = Array.from({ length: 60 }, (_, i) => node(`node-${i}`, `zone-${i % 3}`, i % 4 ? 8 : 16));
  const pods = Array.from({ length: 400 }, (_, i) => {
    const uuid = `${(0xf0000000 + i * 7919).toString(16)}-00ff-4abc-8def-0123456789ab`;
    const uid = [uuid, uuid, uuid.toUpperCase(), `uid-${i}`, undefined][i % 5];
    const owner = i % 23;
    const nodeName = `node-${Math.floor(random() * nodes.length)}`;
    return pod({
      name: `app-${owner}-${i}`,
      owner: `app-${owner}`,
      nodeName,
      millicores: 200 + 30 * owner,
      uid,
    });
  });
  return list([...nodes, ...pods]);
}

/** Six nodes of the type "big", whose pods would fit on a few small ones. */
export function oversizedCluster() {
  const type = { "node.kubernetes.io/instance-type": "big" };
  const nodes = Array.from({ length: 6 }, (_, i) => node(`node-${i}`, `zone-${i % 2}`, 16, type));
  const pods = Array.from({ length: 18 }, (_, i) =>
    pod({ name: `app-${i}`, owner: `app-${i % 3}`, nodeName: `node-${i % 6}`, millicores: 1000 }),
  );
  return list([...nodes, ...pods]);
}

/** The small type's name needs escaping, and its allocatable is left to be estimated. */
export const catalog = "instance_type,price,cpu,memory_mib\nbig,1,16,65536\nsmall.$&é,0.2,8,32768\n";
