export const lineageGraph = async () => '';
